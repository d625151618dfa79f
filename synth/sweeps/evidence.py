"""What a cell of a sweep leaves for `verify`."""

from pathlib import Path

from msgspec.structs import replace

from synth.commands.saving import certificate_of
from synth.commands.solve import decide
from synth.files.documents import write_certificate
from synth.game import Verdict
from synth.methods.evidence import Question
from synth.methods.orbits.decide import has_orbits
from synth.model.strategy import Strategy
from synth.results import Decision, Limit, Result
from synth.runtime.watch import Watch


def evidence_files(result: Result, path: Path, most: float) -> dict[str, bytes]:
    """The certificate and then the files that it names. `limit` has saved its own at `path` already."""
    if isinstance(result, Decision) and (decision := _within(result, most)) is not None:
        write_certificate(path, certificate_of(decision, path, Watch()))
    large = [file for file in path.parent.iterdir() if file.stat().st_size > most and file != path]
    if large and isinstance(result, Limit) and (whole := result.certificate):
        if (
            not whole.impossible
            or not whole.possible
            or [whole.possible.table] != [f.name for f in large]
        ):
            return {}
        write_certificate(path, replace(whole, lower=None, possible=None))
        large.pop().unlink()
    others = sorted(set(path.parent.iterdir()) - {path})
    return (
        {file.name: file.read_bytes() for file in [path, *others]}
        if path.exists() and not large
        else {}
    )


def _within(decision: Decision, most: float) -> Decision | None:
    """A flow between orbits stands in for a table that is too large."""
    trick, strategy = decision.trick, decision.strategy
    if decision.certificate or (
        strategy and not (isinstance(strategy, Strategy) and strategy.size() > most)
    ):
        return decision
    plain = decision.verdict == Verdict.POSSIBLE and not (decision.rows or decision.hidden_places)
    if trick and plain and has_orbits(trick) and trick.relabelling_preserves:
        return decide(Question(trick, 0, Watch()))
    return None
