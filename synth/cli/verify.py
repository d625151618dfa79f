"""`synth verify` and `synth checker`."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import synth
from synth.cli import console, options


@click.command()
@click.argument("source", metavar="FILE|STRATEGY|DIR")
@options.trick
@options.games
@options.conventions
@options.partial_csv
@options.seed
@options.as_json
def verify(
    source: str,
    variant: options.Settings,
    allowed: options.AllowedGames,
    as_json: bool,
    **settings: Any,
) -> int:
    """Check a strategy, a certificate or a sweep.

    Give a saved strategy or certificate, the name of a construction, your own code as
    FILE.py or FILE.py:OBJECT, or the folder of a sweep. If it is invalid, the first fault is named.

    \b
    Example:
      synth verify strategy.json
      synth verify berlekamp --deck 27 --hand 4
    """
    if len(allowed.sources) > 1 or allowed.folder:
        expected = variant | allowed.settings
        settings["games"] = [*allowed.sources, *filter(None, [allowed.folder])]
    else:
        chosen = [options.ChosenGame(source, allowed.settings) for source in allowed.sources]
        expected = options.game_expected_in_file(chosen[0] if chosen else None, variant)
    return console.run(
        lambda progress: synth.verify(source, expected, progress=progress, **settings),
        as_json,
        describe,
    )


def describe(result: "synth.Verification") -> Iterator[str]:
    about = f"{result.subject} for {result.title}" if result.title else result.subject
    valid = "partial" if result.partial else "valid"
    yield console.headline({True: valid, False: "invalid", None: "unknown"}[result.valid], about)
    if result.counterexample:
        yield f"  First fault: {result.counterexample['message']}."
    yield from console.details(result)


@click.command()
@options.output("The file to write.", required=True)
@click.option(
    "--for",
    "evidence",
    type=click.Path(path_type=Path),
    metavar="FILE|DIR",
    help="Write only the parts that this evidence needs.",
)
@options.as_json
def checker(output: Path, evidence: Path | None, as_json: bool) -> int:
    """Write a checker with which a referee can recheck results.

    It is one file, and needs only Python's standard library.

    \b
    Example:
      synth checker -o check.py
    """
    command = shlex.join(["python3", "-I", "-S", str(output), str(evidence or "FILE")])
    usage = [
        f"Saved {output}. Run it as: {command}",
        "  If the evidence is about a game of your own, add --games and the folder of its file.",
    ]
    return console.show(synth.checker(output, evidence=evidence), as_json, lambda _: usage)
