"""What this machine can hold, and how to keep its cores busy."""

import contextlib
import os
import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from synth.errors import TooLargeError
from synth.words import spell_bytes

Item = TypeVar("Item")
Result = TypeVar("Result")
OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def _control_groups(controller: str) -> Iterator[Path]:
    """This process's group and those above it, any of which may set a limit."""
    with contextlib.suppress(OSError, ValueError):
        for line in OWN_GROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):  # Version 2, or 1.
                own = Path(path.lstrip("/"))
                yield from (GROUPS / controllers / part for part in (own, *own.parents))


def _numbers(group: Path, *names: str) -> list[int]:
    """The numbers in these files, or none if one is missing or sets no limit."""
    try:
        numbers = [int(word) for name in names for word in (group / name).read_text().split()]
    except (OSError, ValueError):
        return []
    return numbers if min(numbers, default=-1) >= 0 else []


def cores() -> int:
    limits = [len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1]
    for group in _control_groups("cpu"):
        if quota := _numbers(group, "cpu.max") or _numbers(
            group, "cpu.cfs_quota_us", "cpu.cfs_period_us"
        ):
            limits.append(max(-(-quota[0] // quota[1]), 1))
    return min(limits)


def free_memory() -> int:
    import psutil

    limits = [psutil.virtual_memory().available]
    for group in _control_groups("memory"):
        for most in _numbers(group, "memory.max") or _numbers(group, "memory.limit_in_bytes"):
            held = 0
            with contextlib.suppress(OSError):  # Cached files give way, so only this much counts.
                found = re.findall(
                    r"^(?:anon|total_rss) (\d+)", (group / "memory.stat").read_text(), re.M
                )
                held = sum(map(int, found))
            limits.append(max(most - held, 0))
    return int(min(limits))


def require_memory(size: int, work: str, advice: str = "") -> None:
    if size > 1 << 27 and size > free_memory():
        raise TooLargeError(
            f"too large: {work} would take about {spell_bytes(size)} of memory, and "
            f"{spell_bytes(free_memory())} is free. {advice}".strip()
        )


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` on every core, in order, reading only a little ahead."""
    from concurrent.futures import Future, ThreadPoolExecutor

    threads = min(cores(), 8)
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > threads + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextlib.contextmanager
def capped_memory(most: int | None = None) -> Iterator[None]:
    """Within this, growing by `most`, or by most of what is free, raises MemoryError. Linux only."""
    if sys.platform != "linux":
        yield
        return
    import resource

    import psutil

    usual, hard = resource.getrlimit(resource.RLIMIT_DATA)
    room = free_memory() * 3 // 4
    cap = psutil.Process().memory_info().data + min(room, most or room)
    resource.setrlimit(resource.RLIMIT_DATA, (cap if usual < 0 else min(cap, usual), hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (usual, hard))


def lift_memory_cap() -> None:
    """For a child process that was started within `capped_memory`."""
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (hard, hard))
