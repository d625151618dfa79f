"""Send values between processes, so that a vast array is never held twice.

A value is pickled without its large buffers, which follow a chunk at a time. The sender can give
each chunk's memory back to the system while the receiver takes it up.
"""

import contextlib
import mmap
import pickle
import sys
from typing import IO, Any

CHUNK = 1 << 24


def _pages(size: int) -> mmap.mmap:
    """Make zeros that take memory only once they are written, and can give it back."""
    if sys.platform != "linux":
        return mmap.mmap(-1, size)
    pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    with contextlib.suppress(OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    return pages


def zeros_to_hand_over(count: int, kind: Any) -> Any:
    """Make an array of zeros that `send` can empty as it goes."""
    import numpy as np  # `prove` loads this module, and must start without NumPy.

    return np.ndarray(count, kind, _pages(max(count * kind.itemsize, 1)))


def send(pipe: IO[bytes], value: Any, last_use: bool = False) -> None:
    """Write a value to the pipe. Its `last_use` wipes any array from `zeros_to_hand_over` in it."""
    large: list[pickle.PickleBuffer] = []

    def goes_inline(buffer: pickle.PickleBuffer) -> bool:
        if buffer.raw().nbytes < CHUNK:
            return True
        large.append(buffer)
        return False

    rest = pickle.dumps(value, protocol=5, buffer_callback=goes_inline)
    sizes = [buffer.raw().nbytes for buffer in large]
    pickle.dump((rest, sizes), pipe, protocol=5)
    for buffer in large:
        data = buffer.raw()
        pages = getattr(memoryview(buffer).obj, "base", None)
        for start in range(0, len(data), CHUNK):
            pipe.write(data[start : start + CHUNK])
            if last_use and isinstance(pages, mmap.mmap) and sys.platform == "linux":
                pages.madvise(mmap.MADV_DONTNEED, start, CHUNK)
    pipe.flush()


def receive(pipe: Any) -> Any:
    """Read one value that `send` wrote."""
    rest, sizes = pickle.load(pipe)
    large = list(map(_pages, sizes))
    for pages in large:
        if pipe.readinto(pages) < len(pages):
            raise EOFError
    return pickle.loads(rest, buffers=large)
