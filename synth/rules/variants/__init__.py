"""The variants of Cheney's trick, one a file. `_template.py` shows all that such a file can hold."""

import pkgutil
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from synth.errors import SynthError
from synth.words import as_integer, spell, unknown


@dataclass(frozen=True)
class Option:
    """A field of Trick, and so a flag, a key in files and an axis of sweeps.

    Its default gives its type. One whose default is None is text that its variant reads.
    """

    name: str
    default: Any
    help: str
    least: int = 0
    most: int = 10**1000
    choices: tuple[str, ...] = ()

    @property
    def is_number(self) -> bool:
        return type(self.default) is int

    def read(self, value: Any) -> Any:
        """Check a value that a user or a file gave for this option, and return it in its own type."""
        if self.is_number:
            value = as_integer(value, self.name)
            if value < self.least:
                raise SynthError(f"{self.name} must be at least {self.least}, not {spell(value)}")
            if value > self.most:
                raise SynthError(
                    f"{self.name} must be at most {spell(self.most)}, not {spell(value)}"
                )
        elif self.choices and value not in self.choices:
            raise unknown(self.name.replace("_", " "), value, self.choices)
        elif self.default is False and not isinstance(value, bool):
            raise SynthError(f"{self.name} must be true or false, not {value!r:.40}")
        return value


@cache
def every_variant() -> list[ModuleType]:
    """Load the files of this folder, in the alphabetical order in which they change the rules."""
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return [import_module(f"{__name__}.{name}") for name in names if not name.startswith("_")]
