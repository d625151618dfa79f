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
        if self.is_number:
            value = as_integer(value, self.name)
            if not self.least <= value <= self.most:
                low = value < self.least
                bound = f"at least {self.least}" if low else f"at most {spell(self.most)}"
                raise SynthError(f"{self.name} must be {bound}, not {spell(value)}")
        elif self.choices and value not in self.choices:
            raise unknown(self.name.replace("_", " "), value, self.choices)
        elif self.default is False and not isinstance(value, bool):
            raise SynthError(f"{self.name} must be true or false, not {value!r:.40}")
        return value


@cache
def every_variant() -> list[ModuleType]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return [import_module(f"{__name__}.{name}") for name in names if not name.startswith("_")]
