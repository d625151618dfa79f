"""The gallery: one game a file, each written as a user would write it."""

import pkgutil
from importlib import import_module

GALLERY = sorted(module.name for module in pkgutil.iter_modules(__path__))
"""The game `some_name` is the class `SomeName` in `some_name.py`."""


def gallery_class(name: str) -> object:
    return getattr(import_module(f"{__name__}.{name}"), name.title().replace("_", ""))
