"""Save a decision's strategy or certificate, with the files that a certificate names."""

from pathlib import Path

from msgspec.structs import replace

from synth.files import game_table
from synth.files.disk import PathLike, check_writable, write_text
from synth.model.certificate import Certificate
from synth.model.strategy import GameStrategy, Strategy
from synth.results import Decision
from synth.runtime.watch import Watch
from synth.strategies.cards import Conventions


def save_strategy(
    path: Path,
    strategy: Strategy | GameStrategy,
    watch: Watch,
    conventions: Conventions | None = None,
    orbits: bool = False,
) -> None:
    if isinstance(strategy, GameStrategy):
        game_table.write(path, strategy)
    else:
        from synth.files.tables import save

        save(path, strategy, watch.untimed(), conventions or Conventions(), orbits)


def certificate_path(output: PathLike | None) -> Path | None:
    """A certificate is JSON, so it never takes the name of a .csv or .npz table."""
    if output is None:
        return None
    path = Path(output)
    path = (
        path.with_suffix(".certificate.json") if path.suffix.lower() in (".csv", ".npz") else path
    )
    check_writable(path)
    return path


def certificate_of(
    decision: Decision, path: Path | None, watch: Watch, label: str = "game"
) -> Certificate:
    """A decision's certificate. Any table or proof that it needs is saved beside `path`."""
    trick = decision.trick
    certificate = decision.certificate or Certificate(
        trick=trick.to_dict() if trick else None, game=decision.game, claim="possible"
    )
    if path is None:
        return certificate
    label = f"deck{trick.deck}" if trick else label
    names = {kind: path.with_suffix(f".{label}.{kind}") for kind in decision.attachments}
    for kind, name in names.items():
        write_text(name, decision.attachments[kind])
    if decision.strategy and not decision.certificate:
        general = isinstance(decision.strategy, GameStrategy)
        names["table"] = path.with_suffix(f".{label}.{'json' if general else 'npz'}")
        save_strategy(names["table"], decision.strategy, watch)
    return replace(certificate, **{kind: name.name for kind, name in names.items()})
