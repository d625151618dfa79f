"""What this machine can hold, and how to keep its cores busy.

In a container or a batch job, Linux grants a process less than the whole machine. It states those
limits in the files of control groups, whose names differ between their versions 1 and 2.

Some libraries are imported where they are used: Windows has no `resource`, and the others would
slow the start of `prove`.
"""

import contextlib
import os
import re
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from math import ceil
from pathlib import Path
from typing import TypeVar

from synth.errors import TooLargeError
from synth.words import spell_bytes

Item = TypeVar("Item")
Result = TypeVar("Result")
OWN_GROUPS = Path("/proc/self/cgroup")
GROUPS = Path("/sys/fs/cgroup")
ALWAYS_FREE = 1 << 27
"""Work of up to so many bytes is begun without asking what is free."""
MOST_THREADS = 8


def _control_groups(controller: str) -> Iterator[Path]:
    """Yield this process's group and those above it, any of which may set a limit."""
    with contextlib.suppress(OSError, ValueError):
        for line in OWN_GROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            # Version 2 has one tree for all controllers, and names none.
            if not controllers or controller in controllers.split(","):
                own = Path(path.lstrip("/"))
                yield from (GROUPS / controllers / part for part in (own, *own.parents))


def _limits_in(group: Path, *files: str) -> list[int]:
    """Read the numbers in these files, or none if one of them is missing or sets no limit."""
    numbers: list[int] = []
    try:
        for file in files:
            numbers.extend(map(int, (group / file).read_text().split()))
    except (OSError, ValueError):
        return []
    return [] if any(number < 0 for number in numbers) else numbers


def cores() -> int:
    """Count the cores that this process may use."""
    if sys.platform == "linux":
        count = len(os.sched_getaffinity(0))
    else:
        count = os.cpu_count() or 1
    for group in _control_groups("cpu"):
        quota = _limits_in(group, "cpu.max")
        if not quota:
            quota = _limits_in(group, "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if quota:
            granted, period = quota
            count = min(count, max(ceil(granted / period), 1))
    return count


def free_memory() -> int:
    """Count the bytes that this process may still take."""
    import psutil

    free = int(psutil.virtual_memory().available)
    for group in _control_groups("memory"):
        limits = _limits_in(group, "memory.max") or _limits_in(group, "memory.limit_in_bytes")
        if limits:
            free = min(free, min(limits) - _held_by(group))
    return max(free, 0)


def _held_by(group: Path) -> int:
    """Count the bytes that a control group holds, apart from cached files, which give way."""
    try:
        statistics = (group / "memory.stat").read_text()
    except OSError:
        return 0
    return sum(map(int, re.findall(r"^(?:anon|total_rss) (\d+)", statistics, re.M)))


def require_memory(size: int, work: str, advice: str = "") -> None:
    """Refuse `work` that would take `size` bytes, if so many are not free."""
    if size > ALWAYS_FREE and size > free_memory():
        raise TooLargeError(
            f"too large: {work} would take about {spell_bytes(size)} of memory, and "
            f"{spell_bytes(free_memory())} is free. {advice}".strip()
        )


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Act as `map`, but on several threads. It reads only a few items ahead of its results."""
    items = iter(items)
    first_items = list(islice(items, 2))
    if len(first_items) < 2:  # Starting threads could then take longer than the work.
        yield from map(function, first_items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    threads = min(cores(), MOST_THREADS)
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in chain(first_items, items):
            pending.append(pool.submit(function, item))
            if len(pending) > threads + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


# On Linux a process can cap its own memory, and then gets a MemoryError where it would be killed.


def memory_in_use() -> int:
    """Count the bytes of this process that the cap applies to."""
    import psutil

    return int(psutil.Process().memory_info().data)


def memory_cap() -> int:
    """Return the cap in bytes, or a negative number if there is none."""
    import resource

    cap, _ = resource.getrlimit(resource.RLIMIT_DATA)
    return cap


def set_memory_cap(cap: int | None) -> None:
    """Set the cap in bytes. None lifts it as far as the system allows."""
    import resource

    _, highest = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (highest if cap is None else cap, highest))


def may_cap_memory() -> bool:
    """Whether a cap would bind only the caller. It is the whole process's, so no other thread may work."""
    working = [thread for thread in threading.enumerate() if not thread.daemon]
    return sys.platform == "linux" and working == [threading.current_thread()]


@contextlib.contextmanager
def capped_memory(most: int | None = None) -> Iterator[None]:
    """Within this, growing by `most`, or by most of what is free, raises MemoryError, if `may_cap_memory`."""
    if not may_cap_memory():
        yield
        return
    usual = memory_cap()
    room = free_memory() * 3 // 4
    if most:
        room = min(room, most)
    cap = memory_in_use() + room
    set_memory_cap(cap if usual < 0 else min(cap, usual))
    try:
        yield
    finally:
        set_memory_cap(usual)


def lift_memory_cap() -> None:
    """Free a child process from the cap that it inherits if it is started within `capped_memory`."""
    if sys.platform == "linux":
        set_memory_cap(None)
