"""The tool's own exceptions. A user is to blame only for SynthError and its subclasses."""

from typing import Any


class SynthError(ValueError):
    """Bad input. The message names the cause."""


class FaultError(SynthError):
    """Some evidence does not prove its claim. `counterexample` has the first thing found wrong."""

    def __init__(self, fault: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.counterexample = {"fault": fault, "message": message, **details}

    def __reduce__(self) -> Any:
        return FaultError, ("", str(self)), vars(self)


class NoRulesError(SynthError):
    """A file is about a game whose rules were not given. A file never runs code."""


class TooLargeError(SynthError):
    """Work that this machine cannot hold. The message gives its size."""


class NoGameError(SynthError):
    """These settings leave the audience nothing to decide."""


class DiskError(SynthError):
    """A file could not be written. The message gives the system's reason."""


class ForeignFileError(SynthError):
    """A file that some other program wrote."""


class GivenEvidenceError(SynthError):
    """Something is wrong with what `limit --from` was given. A grid or a sweep never passes over this."""


class OutOfTimeError(Exception):
    """The time limit passed. Commands turn this into the verdict unknown."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the `result` that had been reached by then."""

    def __init__(self, result: object) -> None:
        super().__init__()
        self.result = result


class CrashError(RuntimeError):
    """The tool failed through no fault of the input: a worker died, or the checker caught a bug."""
