"""Start the command line, for both `python -m synth` and the `synth` script.

Python exits with 1 when an import fails, and here 1 means "impossible". So this module imports
nothing that could be missing until it is ready to report that.
"""

import sys
from typing import NoReturn

UNKNOWN = 3
INTERRUPTED = 130


def main() -> NoReturn:
    try:
        from synth.cli.main import main as run_command_line
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (Exception, SystemExit) as error:
        print(f"synth: cannot start: {type(error).__name__}: {error}", file=sys.stderr)
        sys.exit(UNKNOWN)
    run_command_line()


if __name__ == "__main__":
    main()
