"""Send values between processes, so that a vast array is never held twice."""

import contextlib
import mmap
import pickle
import sys
from typing import IO, Any

CHUNK = 1 << 24


def _pages(size: int) -> mmap.mmap:
    """Zeros that take memory only once they are written, and can give it back."""
    if sys.platform != "linux":
        return mmap.mmap(-1, size)
    pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    with contextlib.suppress(OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    return pages


def zeros_to_hand_over(count: int, kind: Any) -> Any:
    """An array that `send` empties as it goes."""
    import numpy as np

    return np.ndarray(count, kind, _pages(max(count * kind.itemsize, 1)))


def send(pipe: IO[bytes], value: Any, last_use: bool = False) -> None:
    large: list[pickle.PickleBuffer] = []

    def goes_inline(buffer: pickle.PickleBuffer) -> bool:
        large.extend([buffer] * (apart := buffer.raw().nbytes >= CHUNK))
        return not apart

    rest = pickle.dumps(value, 5, buffer_callback=goes_inline)
    pickle.dump((rest, [buffer.raw().nbytes for buffer in large]), pipe, 5)
    for buffer in large:
        data, pages = buffer.raw(), getattr(memoryview(buffer).obj, "base", None)
        for start in range(0, len(data), CHUNK):
            pipe.write(data[start : start + CHUNK])
            if last_use and isinstance(pages, mmap.mmap) and sys.platform == "linux":
                pages.madvise(mmap.MADV_DONTNEED, start, CHUNK)
    pipe.flush()


def receive(pipe: Any) -> Any:
    rest, sizes = pickle.load(pipe)
    large = list(map(_pages, sizes))
    for pages in large:
        if pipe.readinto(pages) < len(pages):
            raise EOFError
    return pickle.loads(rest, buffers=large)
