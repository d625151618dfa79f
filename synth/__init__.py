"""Find, refute and check strategies for Fitch Cheney's card trick and its variants."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from synth.version import __version__

if TYPE_CHECKING:
    from synth.commands.alternatives import alternatives
    from synth.commands.convert import convert
    from synth.commands.count import count
    from synth.commands.end_picking import end_picking, scan_end_picking
    from synth.commands.limit import limit
    from synth.commands.limit_grid import limit_grid
    from synth.commands.perform import decode, encode
    from synth.commands.rules import rules
    from synth.commands.solve import prove, solve
    from synth.commands.verify import verify
    from synth.errors import SynthError, TooLargeError
    from synth.files.sources import load
    from synth.model.strategy import Answer, Display
    from synth.results import Verdict
    from synth.strategies.cards import Conventions
    from synth.study.compare import compare
    from synth.study.report import report
    from synth.study.sweep import sweep
    from synth.trick import Trick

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
    "synth.strategies.cards": "Conventions",
    "synth.errors": "SynthError TooLargeError",
    "synth.model.strategy": "Answer Display",
    "synth.trick": "Trick",
    "synth.commands.convert": "convert",
    "synth.commands.perform": "decode encode",
    "synth.files.sources": "load",
    "synth.commands.verify": "verify",
    "synth.results": "Verdict",
    "synth.commands.limit": "limit",
    "synth.commands.solve": "prove solve",
    "synth.study.compare": "compare",
    "synth.commands.end_picking": "end_picking scan_end_picking",
    "synth.commands.limit_grid": "limit_grid",
    "synth.commands.alternatives": "alternatives",
    "synth.commands.count": "count",
    "synth.commands.rules": "rules",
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
