"""Choose what a cell of a sweep leaves for `verify`, within the size that the sweep allows."""

from dataclasses import replace
from pathlib import Path

from synth.commands.judge import judge
from synth.commands.results import Decision, Limit, Result
from synth.commands.saving import certificate_of
from synth.files.documents import files_named_in, write_certificate
from synth.files.headers import read_header
from synth.model.card_table import CardTable
from synth.model.certificate import LimitCertificate
from synth.rules.game import Verdict
from synth.runtime.watch import Watch
from synth.search.question import Question
from synth.search.relabelling.network import has_orbits

LEAST_BYTES_FOR_A_ROW = 10
"""No situation and its move take less in a game's table."""


def evidence_files(result: Result, path: Path, most_bytes: float) -> dict[str, bytes]:
    """Gather the certificate of a result, and then the files that it names.

    `path` is the place for the certificate. `limit` has saved its
    own there already. If a file is too large and nothing can stand in for it, nothing is kept.
    """
    if isinstance(result, Decision) and isinstance(result.strategy, CardTable):
        _save_card_table_or_proof(result, result.strategy, path, most_bytes)
    elif isinstance(result, Decision):
        decision = _with_small_evidence(result, most_bytes)
        if decision is not None:
            write_certificate(path, certificate_of(decision, path, Watch()))
    if not path.exists():
        return {}
    named = sorted(set(map(path.with_name, files_named_in(read_header(path)))))
    large = [file for file in named if file.stat().st_size > most_bytes]
    if large and not _keep_upper_bound_only(result, path, large):
        return {}
    kept = [path, *(file for file in named if file not in large)]
    return {file.name: file.read_bytes() for file in kept}


def _save_card_table_or_proof(
    decision: Decision, table: CardTable, path: Path, most_bytes: float
) -> None:
    """Save the table if it is small enough, and otherwise the flow or the magician that led to it."""
    if LEAST_BYTES_FOR_A_ROW * (decision.hands or 0) <= most_bytes:
        certificate = certificate_of(decision, path, Watch())
        (file,) = map(path.with_name, certificate.files())
        if file.stat().st_size <= most_bytes:
            write_certificate(path, certificate)
            return
        file.unlink()
    proof = judge("prove", Question(table.game, decision.seed or 0, Watch()))
    if proof.certificate is not None:
        write_certificate(path, proof.certificate)


def _keep_upper_bound_only(result: Result, path: Path, large: list[Path]) -> bool:
    """Save a limit's certificate without its lower bound, if only that one's table is too large."""
    certificate = result.certificate if isinstance(result, Limit) else None
    if not isinstance(certificate, LimitCertificate):
        return False
    if certificate.possible is None or certificate.impossible is None:
        return False
    if [file.name for file in large] != certificate.possible.files():
        return False
    write_certificate(path, replace(certificate, lower=None, possible=None))
    return True


def _with_small_evidence(decision: Decision, most_bytes: float) -> Decision | None:
    """Give the decision itself if its evidence is small, or else one by a flow between orbits."""
    strategy = decision.strategy
    too_large = strategy is not None and strategy.size() > most_bytes
    if decision.certificate or (strategy and not too_large):
        return decision
    trick = decision.trick
    is_restricted = decision.rows or decision.hidden_places
    if decision.verdict != Verdict.POSSIBLE or is_restricted or trick is None:
        return None
    if has_orbits(trick) and trick.relabelling_preserves:
        return judge("prove", Question(trick, 0, Watch()))
    return None
