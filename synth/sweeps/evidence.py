"""Choose what a cell of a sweep leaves for the checker, within the size that the sweep allows."""

from dataclasses import replace
from pathlib import Path

from synth.check.core.claims import figures_of
from synth.check.core.documents import files_named_in
from synth.commands.count import Count
from synth.commands.judge import judge
from synth.commands.results import Decision, Limit, Result
from synth.commands.saving import certificate_of
from synth.files.documents import write_certificate
from synth.files.headers import read_header
from synth.model.card_table import CardTable
from synth.model.certificate import LimitCertificate
from synth.model.strategy import GameStrategy, Strategy
from synth.rules.game import Verdict
from synth.runtime.watch import Watch
from synth.search.question import Question
from synth.search.relabelling.network import has_orbits

LEAST_BYTES_FOR_A_ROW = 10
"""No situation and its move take less in a game's table."""
TOO_LARGE = "Its partial table was too large to keep."


def with_evidence_kept(
    result: Result, path: Path, most_bytes: float
) -> tuple[Result, dict[str, bytes]]:
    """Gather the certificate of a result, and then the files that it names.

    `path` is the place for the certificate. `limit` has saved its own there already. Where something
    smaller stands in for a table, the result is given the figures which that proves.
    """
    if isinstance(result, Decision):
        result = _saved_small(result, path, most_bytes)
    elif isinstance(result, Count) and result.game and result.refutation is not None:
        write_certificate(path, certificate_of(result.refutation, path, Watch()))
    if not path.exists():
        return result, {}
    named = _files_named_by(path)
    large = [file for file in named if file.stat().st_size > most_bytes]
    if large and not _keep_upper_bound_only(result, path, large):
        return result, {}
    if large and isinstance(result, Limit) and result.argument:
        result = replace(result, argument={"impossible": result.argument["impossible"]})
    kept = [path, *(file for file in named if file not in large)]
    return result, {file.name: file.read_bytes() for file in kept}


def _files_named_by(path: Path) -> list[Path]:
    return sorted(set(map(path.with_name, files_named_in(read_header(path)))))


def _saved_small(decision: Decision, path: Path, most_bytes: float) -> Decision:
    """Save the decision's own evidence if that is small, and otherwise a proof that needs no table."""
    table = decision.partial_table or decision.strategy
    if decision.verdict == Verdict.UNKNOWN or not (decision.certificate or table):
        return decision
    least_bytes = 0
    if table is not None:
        is_listed = isinstance(table, GameStrategy) and not table.is_coded
        least_bytes = LEAST_BYTES_FOR_A_ROW * (decision.hands or 0) if is_listed else table.size()
    if least_bytes <= most_bytes:
        write_certificate(path, certificate_of(decision, path, Watch(), with_partial=True))
        if table is None or all(
            file.stat().st_size <= most_bytes for file in _files_named_by(path)
        ):
            return decision
        path.unlink()
    proof = _proof_without_table(decision, table)
    if (
        proof is not None
        and proof.certificate
        and proof.claim
        and proof.verdict == decision.verdict
    ):
        write_certificate(path, proof.certificate)
        figures = figures_of(proof.claim) | {"verdict": proof.verdict}
        return replace(decision, **figures, trusted=proof.trusted)
    if decision.certificate:
        write_certificate(path, certificate_of(decision, path, Watch()))
        return replace(decision, trusted=[*decision.trusted, TOO_LARGE])
    return decision


def _proof_without_table(decision: Decision, table: Strategy | None) -> Decision | None:
    """Decide the game again by a flow between orbits, or a commuting magician, if one applies."""
    trick = decision.trick
    if isinstance(table, CardTable):
        assert table.game is not None
        return judge("prove", Question(table.game, decision.seed or 0, Watch()))
    is_restricted = decision.rows or decision.hidden_places
    if trick and has_orbits(trick) and trick.relabelling_preserves and not is_restricted:
        return judge("prove", Question(trick, 0, Watch()))
    return None


def _keep_upper_bound_only(result: Result, path: Path, large: list[Path]) -> bool:
    """Save a limit's certificate without its lower bound, if only that one's table is too large."""
    certificate = result.certificate if isinstance(result, Limit) else None
    if not isinstance(certificate, LimitCertificate):
        return False
    if certificate.possible is None or certificate.impossible is None:
        return False
    if [file.name for file in large] != list(certificate.possible.files.values()):
        return False
    write_certificate(path, replace(certificate, lower=None, possible=None))
    return True
