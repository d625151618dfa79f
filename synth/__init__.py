"""Find, refute and check strategies for Fitch Cheney's card trick and its variants."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from synth.version import __version__

if TYPE_CHECKING:
    from synth.commands.checker import checker
    from synth.commands.convert import convert
    from synth.commands.end_picking import EndPicking, EndPickingScan, end_picking, scan_end_picking
    from synth.commands.gallery import Gallery, gallery
    from synth.commands.graph import draw, graph
    from synth.commands.limit import limit
    from synth.commands.limit_game import GameLimit
    from synth.commands.limit_grid import LimitGrid, limit_grid
    from synth.commands.perform import decode, encode
    from synth.commands.solve import prove, solve
    from synth.commands.verify import verify
    from synth.comparison.compare import Comparison, compare
    from synth.errors import SynthError, TooLargeError
    from synth.files.game_source import load_game
    from synth.files.sources import load
    from synth.game import Game, Verdict
    from synth.hands import Answer, Display, Situation
    from synth.learning.identify import Identification, identify
    from synth.learning.practice import practice
    from synth.learning.rules import FoundRules, rules
    from synth.restricted.alternatives import Alternatives, alternatives
    from synth.restricted.count import Count, count
    from synth.results import Conversion, Decision, Limit, Result, Verification
    from synth.strategies.cards import Conventions
    from synth.sweeps.report import Report, report
    from synth.sweeps.run import Sweep, sweep
    from synth.trick import Trick

__all__ = [
    "Alternatives",
    "Answer",
    "Comparison",
    "Conventions",
    "Conversion",
    "Count",
    "Decision",
    "Display",
    "EndPicking",
    "EndPickingScan",
    "FoundRules",
    "Gallery",
    "Game",
    "GameLimit",
    "Identification",
    "Limit",
    "LimitGrid",
    "Report",
    "Result",
    "Situation",
    "Sweep",
    "SynthError",
    "TooLargeError",
    "Trick",
    "Verdict",
    "Verification",
    "__version__",
    "alternatives",
    "checker",
    "compare",
    "convert",
    "count",
    "decode",
    "draw",
    "encode",
    "end_picking",
    "gallery",
    "graph",
    "identify",
    "limit",
    "limit_grid",
    "load",
    "load_game",
    "practice",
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
    "restricted.alternatives": "Alternatives alternatives",
    "commands.checker": "checker",
    "commands.convert": "convert",
    "restricted.count": "Count count",
    "commands.end_picking": "EndPicking EndPickingScan end_picking scan_end_picking",
    "commands.gallery": "Gallery gallery",
    "learning.identify": "Identification identify",
    "commands.limit": "limit",
    "commands.limit_game": "GameLimit",
    "commands.limit_grid": "LimitGrid limit_grid",
    "commands.perform": "decode encode",
    "learning.rules": "FoundRules rules",
    "commands.solve": "prove solve",
    "commands.verify": "verify",
    "errors": "SynthError TooLargeError",
    "files.game_source": "load_game",
    "files.sources": "load",
    "game": "Game Verdict",
    "hands": "Answer Display Situation",
    "results": "Conversion Decision Limit Result Verification",
    "strategies.cards": "Conventions",
    "comparison.compare": "Comparison compare",
    "commands.graph": "draw graph",
    "learning.practice": "practice",
    "sweeps.report": "Report report",
    "sweeps.run": "Sweep sweep",
    "trick": "Trick",
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"synth.{module}"), name)
    raise AttributeError(f"module 'synth' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
