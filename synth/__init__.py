"""Find, refute and check strategies for Fitch Cheney's card trick and its variants."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from synth.version import __version__

if TYPE_CHECKING:
    from strategies.cards import Conventions
    from synth.errors import SynthError, TooLargeError
    from synth.model.strategy import Answer, Display
    from synth.model.trick import Trick
    from synth.play.convert import convert
    from synth.play.perform import decode, encode
    from synth.play.sources import load
    from synth.play.verify import verify
    from synth.results import Verdict
    from synth.search.limit import limit
    from synth.search.solve import prove, solve

__all__ = [
    "Answer",
    "Conventions",
    "Display",
    "SynthError",
    "TooLargeError",
    "Trick",
    "Verdict",
    "__version__",
    "convert",
    "decode",
    "encode",
    "limit",
    "load",
    "prove",
    "solve",
    "verify",
]

# Each name is imported on first use, so that a command loads only what it needs.
_HOMES = {
    "strategies.cards": "Conventions",
    "synth.errors": "SynthError TooLargeError",
    "synth.model.strategy": "Answer Display",
    "synth.model.trick": "Trick",
    "synth.play.convert": "convert",
    "synth.play.perform": "decode encode",
    "synth.play.sources": "load",
    "synth.play.verify": "verify",
    "synth.results": "Verdict",
    "synth.search.limit": "limit",
    "synth.search.solve": "prove solve",
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'synth' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
