"""Save a decision's strategy or certificate, with the files that a certificate names."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from synth.commands.results import Decision
from synth.errors import SynthError
from synth.files.disk import PathLike, write_text
from synth.files.documents import CERTIFICATE, write_certificate
from synth.files.game_strategies import write_game_strategy
from synth.files.outputs import document_at, require_output, require_own, save_side_file
from synth.model.certificate import Certificate, SavedStrategy
from synth.model.strategy import GameStrategy, Strategy
from synth.rules.about import About
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch
from synth.strategies.cards import Conventions

_save_table = deferred("synth.files.tables:save")


def save_strategy(
    path: Path,
    strategy: Strategy,
    watch: Watch,
    conventions: Conventions | None = None,
    orbits: bool = False,
) -> None:
    """Write a strategy in the format that the extension names. The time limit does not stop this."""
    if isinstance(strategy, GameStrategy):
        write_game_strategy(path, strategy, orbits)
    else:
        _save_table(path, strategy, watch.untimed(), conventions or Conventions(), orbits)


def certificate_path(output: PathLike | None, *inputs: object) -> Path | None:
    """Say where a certificate goes. It is JSON, so it never takes the name of a .csv or .npz table."""
    if output is None:
        return None
    path = Path(output)
    if path.suffix.lower() in (".csv", ".npz"):
        path = path.with_suffix(".certificate.json")
        require_own(path, lambda: document_at(path).get("format") == CERTIFICATE, "a certificate")
    require_output(path, *inputs)
    if path.suffix.lower() == ".py":  # It may be a module that a rule imports later.
        raise SynthError(f"{path} names a program, and a certificate is JSON")
    return path


def save_certificate(path: Path | None, decision: Decision, watch: Watch) -> Decision:
    """Save the decision's evidence, if it has any and a path is given, and say so in `output`."""
    if path is None or not (decision.certificate or decision.strategy):
        return decision
    write_certificate(path, certificate_of(decision, path, watch))
    return replace(decision, output=path)


def certificate_of(
    decision: Decision,
    path: Path | None,
    watch: Watch,
    label: str = "game",
    with_partial: bool = False,
) -> Certificate:
    """Give the certificate of a decision, and save any table or proof that it names beside `path`.

    Those files have their digests in their names, after the deck, or after `label` for other games.
    `with_partial` also saves the partial table that shows how many situations can be served.
    """
    certificate = decision.certificate or SavedStrategy(about=_about(decision))
    if path is None:
        return certificate
    if decision.trick:
        label = f"deck{decision.trick.deck}"
    files = {
        kind: save_side_file(path, label, f".{kind}", partial(write_text, text=text))
        for kind, text in decision.attachments.items()
    }
    key, strategy = "table", decision.strategy
    if decision.certificate:
        key, strategy = "partial_table", decision.partial_table if with_partial else None
    if strategy is not None:
        is_listed = isinstance(strategy, GameStrategy) and not strategy.is_coded
        suffix = ".json" if is_listed else ".npz"
        save = partial(save_strategy, strategy=strategy, watch=watch)
        files[key] = save_side_file(path, label, suffix, save)
    return replace(certificate, files=files)


def _about(decision: Decision) -> About:
    if decision.trick:
        return {"trick": decision.trick.to_dict()}
    assert decision.game
    return {"game": decision.game}
