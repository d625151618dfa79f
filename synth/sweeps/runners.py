"""Run cells on this machine or on a Dask cluster, and yield each outcome as it is ready.

A runner calls `waiting` several times a second, so that progress shows and Ctrl-C is heard.
Dask is an extra, so it is imported only where it is used.
"""

import contextlib
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from functools import cache
from pathlib import Path
from typing import Any

from synth.errors import SynthError
from synth.files.sweep_records import Cell
from synth.runtime.child import end_idle_children
from synth.runtime.machine import free_memory
from synth.sweeps.cells import CellOutcome, failure, run_cell
from synth.sweeps.code import modules_in
from synth.sweeps.memory import memory_for

Outcomes = Generator[CellOutcome, None, None]
Files = dict[str, bytes | None]
"""What a worker is sent, by its path from the sweep file's folder. None is a folder."""
Waiting = Callable[[str], None]
"""It is told what the runner waits for, if that is anything but its cells."""


def run_here(cells: list[Cell], home: Path, jobs: int, waiting: Waiting) -> Outcomes:
    """Start each cell when a core is free and its memory fits beside the others', or it is alone."""
    queue = deque(cells)
    room = free_memory()
    stopping = threading.Event()
    reserved: dict[Future[CellOutcome], int] = {}

    def stop_if_asked(*_: object) -> None:
        if stopping.is_set():
            raise CancelledError

    with ThreadPoolExecutor(jobs) as pool:
        try:
            while queue or reserved:
                while queue and len(reserved) < jobs:
                    size = memory_for(queue[0])
                    if reserved and sum(reserved.values()) + size > room:
                        break
                    started = pool.submit(run_cell, queue.popleft(), home, stop_if_asked)
                    reserved[started] = size
                for finished in wait(reserved, 0.2, FIRST_COMPLETED).done:
                    del reserved[finished]
                    yield finished.result()
                waiting("")
        finally:
            stopping.set()
            pool.shutdown()
            end_idle_children()


def run_on_dask(cells: list[Cell], home: Path, address: str, waiting: Waiting) -> Outcomes:
    """Hand every cell to the scheduler, which gives those of a lost worker to another."""
    try:
        import distributed
    except ImportError:
        raise SynthError("--scheduler needs Dask distributed: install the extra `dask`") from None
    contents = _files_to_send(cells, home)
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SynthError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        running = {}
        ready = distributed.as_completed(loop=client.loop)

        def submit(cell: Cell, files: Files) -> None:
            future = client.submit(_run_on_worker, cell, files, pure=False)
            running[future] = (cell, files)
            ready.add(future)

        for cell, files in zip(cells, contents, strict=True):
            submit(cell, files)
        workers = _Workers(client, address)
        while running:
            waiting(workers.why_idle())
            if client.status != "running":
                raise SynthError(
                    f"lost the Dask scheduler at {address}: run the sweep again to resume"
                )
            if not ready.has_ready():
                time.sleep(0.05)
                continue
            future = next(ready)
            cell, files = running.pop(future)
            try:
                outcome = future.result()
            except Exception as error:  # A worker can raise anything, or keep dying on this cell.
                outcome = failure(cell, "crashed", f"{type(error).__name__}: {error}")
            # A rule may import a module only when it is called, and so only the worker can tell.
            if lacking := _modules_found_here(outcome.missing, home).items() - files.items():
                submit(cell, files | dict(lacking))
            else:
                yield outcome


class _Workers:
    """Asks the scheduler, once a second, whether it has a worker."""

    def __init__(self, client: Any, address: str) -> None:
        self.client = client
        self.address = address
        self.next_question = 0.0
        self.has_none = False

    def why_idle(self) -> str:
        if time.monotonic() > self.next_question:
            self.next_question = time.monotonic() + 1
            with contextlib.suppress(Exception):  # The runner notices a lost scheduler itself.
                self.has_none = not self.client.nthreads()
        if self.has_none:
            return f"waiting for a worker to join the Dask scheduler at {self.address}"
        return ""


def _files_to_send(cells: list[Cell], home: Path) -> list[Files]:
    """Read the files of each cell."""
    read = cache(Path.read_bytes)
    sent = []
    for cell in cells:
        paths = {name: home / name for name in (*cell.files, *cell.given)}
        for file, name, path in modules_in(cell.code, home):
            paths[str(Path(file).parent / name)] = path
        for name in paths:
            if Path(name).is_absolute() or ".." in Path(name).parts:
                raise SynthError(
                    f"to be sent to the workers, {name} must lie under the sweep file's folder"
                )
        sent.append(Files({name: read(path) for name, path in paths.items()}))
    return sent


def _modules_found_here(missing: dict[str, set[str]], home: Path) -> Files:
    """Read the modules that a worker looked for beside the user's files, as far as they are there."""
    found: Files = {}
    for file, modules in missing.items():
        folder = (home / file).resolve().parent
        for module in modules:
            if not all(map(str.isidentifier, module.split("."))):
                continue  # The name comes from another machine, and must not lead out of the folder.
            stem = module.replace(".", "/")
            for name in (stem, f"{stem}.py", f"{stem}/__init__.py"):
                path = folder / name
                if path.is_dir():
                    found[str(Path(file).parent / name)] = None
                elif path.is_file() and path.suffix == ".py":
                    found[str(Path(file).parent / name)] = path.read_bytes()
    return found


def _run_on_worker(cell: Cell, files: Files) -> CellOutcome:
    """Run a cell on a Dask worker, which shares no disk with the sweep."""
    import distributed

    worker = distributed.get_worker()
    key = worker.get_current_task()

    def stop_if_cancelled(*_: object) -> None:
        # Dask cannot stop a thread: it only marks the task, once nobody waits for it.
        task = worker.state.tasks.get(key)
        if task is None or task.state == "cancelled":
            raise CancelledError

    with tempfile.TemporaryDirectory() as home:
        for name, content in files.items():
            path = Path(home, name)
            if content is None:
                path.mkdir(parents=True, exist_ok=True)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        return run_cell(cell, Path(home), stop_if_cancelled)
