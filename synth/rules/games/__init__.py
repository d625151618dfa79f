"""The gallery: one game a file, each written as a user would write it."""

import pkgutil

GALLERY = sorted(module.name for module in pkgutil.iter_modules(__path__))
"""The game `name` is the class `Name` in `name.py`."""
