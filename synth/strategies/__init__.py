"""In a clone, make the folder strategies/ at the top of the repository into `synth.strategies`.

A wheel holds that folder itself in place of this one. The .pyi files here tell mypy, which runs
no code, where each module is.
"""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from strategies import CONSTRUCTIONS as CONSTRUCTIONS
    from strategies import FACE_DOWN as FACE_DOWN
else:
    repository = Path(__file__).resolve().parents[2]
    spec = spec_from_file_location(__name__, repository / "strategies" / "__init__.py")
    package = module_from_spec(spec)
    sys.modules[__name__] = package
    spec.loader.exec_module(package)
