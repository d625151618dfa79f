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
    from synth.search.alternatives import alternatives
    from synth.search.count import count
    from synth.search.end_picking import end_picking, scan_end_picking
    from synth.search.limit import limit
    from synth.search.limit_grid import limit_grid
    from synth.search.rules import rules
    from synth.search.solve import prove, solve
    from synth.study.compare import compare
    from synth.study.report import report
    from synth.study.sweep import sweep

__all__ = [
    "Answer",
    "Conventions",
    "Display",
    "SynthError",
    "TooLargeError",
    "Trick",
    "Verdict",
    "__version__",
    "alternatives",
    "compare",
    "convert",
    "count",
    "decode",
    "encode",
    "end_picking",
    "limit",
    "limit_grid",
    "load",
    "prove",
    "report",
    "rules",
    "scan_end_picking",
    "solve",
    "sweep",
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
    "synth.study.compare": "compare",
    "synth.search.end_picking": "end_picking scan_end_picking",
    "synth.search.limit_grid": "limit_grid",
    "synth.search.alternatives": "alternatives",
    "synth.search.count": "count",
    "synth.search.rules": "rules",
    "synth.study.sweep": "sweep",
    "synth.study.report": "report",
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'synth' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
