"""The outside programs that some tests need."""

import os
import shutil

import pytest


def installed(*names):
    """Return the path of the first of these programs that is installed, or skip the test.

    `.ci/run` lists in REQUIRED_PROGRAMS those that it has installed. They may not be skipped.
    """
    for name in names:
        if path := shutil.which(name):
            return path
    if set(names) & set(os.environ.get("REQUIRED_PROGRAMS", "").split()):
        pytest.fail(f"{names[0]} is required, and is not on the path")
    pytest.skip(f"needs {names[0]}")
