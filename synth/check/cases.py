"""The outcome of checking a list of certificates, one for each case of a game."""

from collections.abc import Sequence

from synth.check.findings import Checked


def of_every_case(checks: Sequence[Checked]) -> Checked:
    """Sum up the checks of several certificates. A step that one left unchecked stays so."""
    trusted = tuple(dict.fromkeys(step for checked in checks for step in checked.trusted))
    return Checked("unchecked" if trusted else "certificate", trusted=trusted)
