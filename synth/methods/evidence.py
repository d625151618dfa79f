"""No answer leaves the search until the checker has accepted it."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from synth.check.certificates import Beside, check_certificate
from synth.check.findings import Checked, FaultError
from synth.errors import CrashError
from synth.files.disk import write_text
from synth.files.documents import write_certificate
from synth.model.certificate import Certificate
from synth.model.strategy import Strategy
from synth.results import Decision, Verdict
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import as_integer


@contextlib.contextmanager
def timed(decision: Decision, part: str) -> Iterator[None]:
    started = time.perf_counter()
    try:
        yield
    except FaultError as fault:
        raise CrashError(
            f"the checker rejected the search's answer, which is a bug: {fault}"
        ) from fault
    finally:
        decision.seconds[part] += time.perf_counter() - started


def accept_strategy(decision: Decision, strategy: Strategy, watch: Watch) -> None:
    from synth.commands.verify import check_strategy

    with timed(decision, "check"):
        checked = check_strategy(strategy, watch.untimed())
    if checked.hands != decision.hands or decision.served not in (None, checked.served):
        raise CrashError("the checker counts other hands than the search does, which is a bug")
    decision.strategy, decision.served = strategy, checked.served
    decision.success_rate = checked.served / checked.hands
    if strategy.partial:
        strategy.success_rate = decision.success_rate
    else:
        decision.verdict, decision.check = Verdict.POSSIBLE, checked.method


def accept_certificate(decision: Decision, certificate: Certificate, watch: Watch) -> None:
    def no_table(name: str, trick: Trick) -> Checked:
        raise FaultError("claim", f"{name} has not been written")

    with timed(decision, "check"):
        checked = check_certificate(
            certificate, Beside(no_table, decision.attachments.__getitem__), watch.untimed()
        )
    decision.verdict, decision.check = Verdict(certificate.claim), checked.method
    decision.certificate = certificate
    decision.trusted += checked.trusted
    if certificate.served is not None:
        decision.served = as_integer(certificate.served)
        decision.success_rate = decision.served / decision.hands
    if violator := certificate.violator:
        decision.violator = {"hands": violator.hands, "displays": violator.displays}
        decision.violator |= {"orbits": violator.orbits} if violator.orbits else {}


def certificate_path(path: Path) -> Path:
    """A certificate is JSON, so it never takes the name of a .csv or .npz table."""
    return (
        path.with_suffix(".certificate.json") if path.suffix.lower() in (".csv", ".npz") else path
    )


def evidence_of(decision: Decision, path: Path | None, watch: Watch) -> Certificate:
    """A decision's certificate. If its evidence is a table, that is saved beside `path`."""
    if decision.certificate is not None:
        if path is None:
            return decision.certificate
        names = {
            kind: path.with_suffix(f".deck{decision.trick.deck}.{kind}")
            for kind in decision.attachments
        }
        for kind, name in names.items():
            write_text(name, decision.attachments[kind])
        return replace(decision.certificate, **{kind: name.name for kind, name in names.items()})
    certificate = Certificate(trick=decision.trick.to_dict(), claim="possible")
    if path is None or decision.strategy is None:
        return certificate
    from synth.files.tables import save

    table = path.with_suffix(f".deck{decision.trick.deck}.npz")
    save(table, decision.strategy, watch.untimed())
    return replace(certificate, table=table.name)


def save_evidence(decision: Decision, path: Path, watch: Watch) -> None:
    decision.output = certificate_path(path)
    write_certificate(decision.output, evidence_of(decision, decision.output, watch))
