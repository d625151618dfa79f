"""Find, refute and check strategies for Fitch Cheney's card trick and its variants.

Each public name is loaded on first use, so that a command loads only what it needs. To add one,
list it here and in `__init__.pyi`.
"""

from importlib import import_module
from typing import Any

_NAMES_IN = {
    "commands.alternatives": ["Alternatives", "alternatives"],
    "commands.checker": ["checker"],
    "commands.comparison.compare": ["Comparison", "compare"],
    "commands.convert": ["convert"],
    "commands.count": ["Count", "count"],
    "commands.end_picking": ["EndPicking", "EndPickingScan", "end_picking", "scan_end_picking"],
    "commands.gallery": ["Gallery", "gallery"],
    "commands.graph": ["draw", "graph"],
    "commands.grids": ["GameLimit", "LimitGrid"],
    "commands.limit": ["limit", "limit_grid"],
    "commands.perform": ["decode", "encode"],
    "commands.results": ["Conversion", "Decision", "Limit", "Result", "Verification"],
    "commands.solve": ["prove", "solve"],
    "commands.sources.resolve": ["load"],
    "commands.verify": ["verify"],
    "errors": ["SynthError", "TooLargeError"],
    "rules.guard.loading": ["load_game"],
    "learning.identify": ["Identification", "identify"],
    "learning.practice": ["practice"],
    "learning.rules": ["FoundRules", "rules"],
    "rules.card_game": ["CardGame"],
    "rules.game": ["Game", "Verdict"],
    "rules.hands": ["Answer", "Display", "Situation"],
    "rules.trick": ["Trick"],
    "strategies.cards": ["Conventions"],
    "sweeps.report": ["Report", "report"],
    "sweeps.run": ["Sweep", "sweep"],
    "version": ["__version__"],
}
_MODULE_OF = {name: module for module, names in _NAMES_IN.items() for name in names}
__all__ = sorted(_MODULE_OF)

# The function `rules` has the name of the package `rules/`. Python binds a package's name here when
# it first loads that package, and never again. So it is loaded now, and the name is freed.
import_module("synth.rules")
globals().pop("rules", None)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'synth' has no attribute {name!r}")
    return getattr(import_module(f"synth.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
