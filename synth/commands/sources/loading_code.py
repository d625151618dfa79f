"""Load the functions `encode` and `decode` of a user's strategy, for a trick or for any game."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from synth.errors import SynthError
from synth.rules.user_code import UserCode
from synth.runtime.printing import printing_to_stderr


def path_of(source: Any) -> Path | None:
    """Return the file of `file.py` or `file.py:object`, or None for an object in memory."""
    if not isinstance(source, str):
        return None
    return Path(source.rpartition(":")[0] if ".py:" in source else source)


def name_of(source: Any) -> str:
    if isinstance(source, str):
        return source
    return str(getattr(source, "__name__", type(source).__name__))


def load_function(
    source: Any, name: str, sizes: tuple[int, ...], named: Mapping[str, Any]
) -> Callable[..., Any] | None:
    """Return the user's function of this name, or None if it has no `decode`. A file is run anew.

    A class or a function is first called with those of the `named` arguments that it takes, and with
    the deck and the hand size in `sizes` for any others that come first.
    """
    path = path_of(source)
    if path and not path.is_file():
        raise SynthError(f"cannot read {path}: there is no such file")
    try:
        with printing_to_stderr():
            player = UserCode(path).run() if path else source
            if path and ".py:" in source:
                player = getattr(player, source.rpartition(":")[2])
            if inspect.isclass(player) or (callable(player) and not hasattr(player, "encode")):
                player = _make_player(player, sizes, named)
        if name == "decode" and not hasattr(player, name):
            return None
        function: Callable[..., Any] = getattr(player, name)
    except (Exception, SystemExit) as error:
        raise SynthError(
            f"cannot load {name_of(source)}, which needs encode(hand), and may have decode(show): "
            f"{type(error).__name__}: {error}"
        ) from None
    return function


def _make_player(
    maker: Callable[..., Any], sizes: tuple[int, ...], named: Mapping[str, Any]
) -> Any:
    parameters = list(inspect.signature(maker).parameters)
    by_name = {name: named[name] for name in parameters if name in named}
    in_front = min(map(parameters.index, by_name), default=len(parameters))
    return maker(*sizes[:in_front], **by_name)
