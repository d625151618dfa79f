"""Run cells on this machine or on a Dask cluster, and yield each record as it is ready."""

import threading
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from pathlib import Path

from synth.errors import SynthError
from synth.files.sweeps import Record
from synth.runtime.machine import free_memory
from synth.sweeps.cells import failure, memory_for, run_cell, run_cell_afar
from synth.sweeps.spec import Cell

Records = Generator[Record, None, None]


def run_here(cells: list[Cell], folder: Path, jobs: int, waiting: Callable[[], None]) -> Records:
    """A cell starts when a core is free and its memory fits beside the others', or it is alone."""
    queue, room, stopping = deque(cells), free_memory(), threading.Event()
    running: dict[Future[Record], int] = {}

    def stop_if_asked(*_: object) -> None:
        if stopping.is_set():
            raise CancelledError

    with ThreadPoolExecutor(jobs) as pool:
        try:
            while queue or running:
                while queue and len(running) < jobs:
                    size = memory_for(queue[0])
                    if running and sum(running.values()) + size > room:
                        break
                    running[pool.submit(run_cell, queue.popleft(), folder, stop_if_asked)] = size
                for future in wait(running, 0.2, FIRST_COMPLETED).done:
                    del running[future]
                    yield future.result()
                waiting()
        finally:
            stopping.set()


def run_on_dask(
    cells: list[Cell], folder: Path, address: str, waiting: Callable[[], None]
) -> Records:
    """The scheduler gives the cells of a lost worker to another."""
    try:
        import distributed
    except ImportError:
        raise SynthError("--scheduler needs Dask distributed: install the extra `dask`") from None
    names = {name for cell in cells for name in cell.files}
    for name in names:
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise SynthError(
                f"to be sent to the workers, {name} must lie under the sweep file's folder"
            )
    contents = {name: (folder / name).read_bytes() for name in names}
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SynthError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        running = {
            client.submit(
                run_cell_afar, cell, {name: contents[name] for name in cell.files}, pure=False
            ): cell
            for cell in cells
        }
        ready = distributed.as_completed(running, loop=client.loop)
        while running:
            waiting()
            if client.status != "running":
                raise SynthError(
                    f"lost the Dask scheduler at {address}: run the sweep again to resume"
                )
            if not ready.has_ready():
                threading.Event().wait(0.05)
                continue
            future = next(ready)
            cell = running.pop(future)
            try:
                record = future.result()
            except Exception as error:  # A worker can raise anything, or keep dying on this cell.
                record = failure(cell, "crashed", f"{type(error).__name__}: {error}")
            yield record
