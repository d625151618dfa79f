"""Find the size at which something stops working, in few trials."""

from collections.abc import Callable


def last_that_works(
    works: Callable[[int], bool], low: int, high: int | None = None, guess: int | None = None
) -> int:
    """Find a size that works while the next does not.

    `low` is taken to work, and `high`, if given, to fail. Neither is tried. From a `guess`, the
    steps are 1, 1, 2, 4 and so on until one passes the boundary, so a good guess takes two or three
    trials. What is left of the range is then bisected.

    >>> last_that_works(lambda deck: deck * deck < 2000, low=0)
    44
    """
    if guess is None and high is None:
        guess = low + 1
    if guess is not None:
        low, high = _enclose(works, low, high, guess)
    assert high is not None
    while high - low > 1:
        middle = (low + high) // 2
        if works(middle):
            low = middle
        else:
            high = middle
    return low


def _enclose(
    works: Callable[[int], bool], low: int, high: int | None, guess: int
) -> tuple[int, int | None]:
    """Walk away from the guess until a step would leave the range that is still open."""
    size = max(guess, low + 1)
    if high is not None:
        size = min(size, high - 1)
    walked = 0
    while low < size and (high is None or size < high):
        step = max(walked, 1)
        walked += step
        if works(size):
            low = size
            size += step
        else:
            high = size
            size -= step
    return low, high
