"""The command: check one file, say what came of it, and exit with a status to match."""

import sys
from pathlib import Path

from synth.referee.certificates import Checker
from synth.referee.reading import InvalidError


def main(arguments: list[str]) -> int:
    """Check the one file that the arguments name, and return the exit status."""
    try:
        (path,) = map(Path, arguments)
        checker = Checker(path.parent)
        checker.file(path, "synth-strategy", "synth-certificate")
    except InvalidError as fault:
        print(f"invalid: {fault.args[1]}")
        return 1
    except Exception as error:  # Python would exit with 1, which says that the claim is invalid.
        print(f"cannot check: {type(error).__name__}: {error}", file=sys.stderr)
        print("usage: check.py FILE.json", file=sys.stderr)
        return 2
    if checker.unchecked:
        print("unknown")
    elif checker.partial_rows is not None:
        print(
            f"partial: its {checker.partial_rows:,} rows work, which does not prove the trick possible"
        )
    else:
        print("valid")
    for remark in checker.unchecked + checker.cited:
        print(f"  {remark}")
    return 3 if checker.unchecked else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
