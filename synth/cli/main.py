"""The `synth` command, and the one place where errors become messages and exit statuses."""

import contextlib
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from synth.cli import (
    alternatives,
    compare,
    convert,
    count,
    end_picking,
    games,
    identify,
    limit,
    perform,
    practice,
    rules,
    solve,
    sweep,
    verify,
)
from synth.errors import CrashError, SynthError
from synth.runtime.lazy import own_this_process
from synth.version import __version__

# Exit statuses. A result gives its own: 0 for yes, 1 for no, and 3 for unknown.
BAD_INPUT = 2
UNKNOWN = 3
INTERRUPTED = 130
CLOSED_PIPE = 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """List the commands in the order in which they were added, and not alphabetically."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> int:
        try:
            status = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:  # Click would exit with 1, which here means "impossible".
            return CLOSED_PIPE
        return int(status or 0)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="cardtrick-synth")
def synth() -> None:
    """Find, refute and check strategies for Fitch Cheney's card trick and its variants.

    The audience draws a hand from a deck. An assistant hides one card and lays out the rest, and
    a magician names the hidden card. `synth COMMAND --help` explains each command.

    Exit status: 0 possible, valid or done; 1 impossible or invalid; 2 bad input or too large;
    3 unknown; 130 interrupted.

    \b
    Example:
      synth solve --deck 27 --hand 4 -o strategy.json
    """


for _command in (
    solve.solve,
    solve.prove,
    limit.limit,
    verify.verify,
    verify.checker,
    games.games,
    convert.convert,
    perform.encode,
    perform.decode,
    compare.compare,
    end_picking.end_picking,
    alternatives.alternatives,
    count.count,
    rules.rules,
    identify.identify,
    practice.practice,
    sweep.sweep,
    sweep.report,
):
    synth.add_command(_command)


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    try:
        return int(synth.main(arguments, "synth", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        return _complain("interrupted", INTERRUPTED)
    except SynthError as error:
        return _complain(f"error: {error}", BAD_INPUT)
    except OSError as error:
        cause = f"{error.strerror or error} {error.filename or ''}".strip()
        return _complain(f"error: {cause}", BAD_INPUT)
    except MemoryError:
        return _complain("error: too large: the machine ran out of memory", BAD_INPUT)
    except CrashError as error:
        return _complain(f"unknown: {error}", UNKNOWN)
    except ImportError as error:
        return _complain(f"unknown: a library is missing or broken: {error}", UNKNOWN)


def _complain(message: str, status: int) -> int:
    with contextlib.suppress(OSError):
        click.echo(f"synth: {message}", err=True)
    return status


def main() -> NoReturn:
    """Set up the process, run the command on its command line, and exit."""
    own_this_process()
    gc.set_threshold(300_000)  # Collecting while the libraries load would slow every start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Unused here, and slow to start.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # Closed by the caller. The exit status still tells.
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    # Output that goes to a file must not depend on the system's code page or its line endings.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in (signal.SIGINT, signal.SIGTERM):  # Both are treated as Ctrl-C.
        signal.signal(number, signal.default_int_handler)
    try:
        status = run()
    except Exception:
        # Python would exit with 1, and a script would take a bug for "impossible".
        sys.excepthook(*sys.exc_info())
        status = UNKNOWN
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes again at exit, and would change the status if that failed too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # The last collection would only delay the exit.
    sys.exit(status)
