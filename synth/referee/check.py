"""Names that some modules still import from here. Import them from their own modules instead."""

from synth.referee.certificates import Checker
from synth.referee.counting import counting_refutes
from synth.referee.reading import STRICTLY, InvalidError, Json, at_most, number, only, require
from synth.referee.rules import TrickRules
from synth.referee.shapes import Cards, shape_of

__all__ = [
    "STRICTLY",
    "Cards",
    "Checker",
    "InvalidError",
    "Json",
    "TrickRules",
    "at_most",
    "counting_refutes",
    "number",
    "only",
    "require",
    "shape_of",
]
