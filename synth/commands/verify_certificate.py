"""`verify` for a certificate: find its game and the files that it names, and have it checked."""

import functools
import re
from pathlib import Path

from synth.check.certificates import NamedFiles, check_certificate
from synth.check.findings import Checked, FaultError, of_every_case
from synth.commands.results import Verification
from synth.commands.sources.resolve import TrickOptions, header_of, open_strategy
from synth.commands.verify_strategy import check_as_stated
from synth.errors import SynthError
from synth.files.disk import read_all_bytes
from synth.files.documents import Json, as_shape, game_named_in, has_deck, trick_in
from synth.files.game_source import game_in, is_about, is_game_source, kind_and_settings
from synth.rules.about import GameName, describe_game, hand_of
from synth.rules.card_game import CardGame, DealtGame
from synth.rules.game import Game
from synth.rules.guard import GuardedGame
from synth.rules.trick import as_trick
from synth.runtime.watch import Watch
from synth.strategies.cards import Conventions
from synth.words import as_integer, spell

LARGEST_PROOF = 1 << 30
"""The most bytes in a formula or a proof that a certificate names."""


def verify_certificate(
    path: Path, document: Json, given: TrickOptions, seed: int, watch: Watch
) -> Verification:
    """Check the certificate that was read from this path. `given` may be the user's own game."""
    name = game_named_in(path, document)
    report = functools.partial(
        Verification,
        command="verify",
        subject="certificate",
        seed=seed,
        trick=None if name else trick_in(path, document),
        game=name,
        has_deck=has_deck(document),
    )
    try:
        checked, explanation = _check(path, document, given, watch)
    except FaultError as fault:
        return report(
            valid=False,
            check="certificate",
            counterexample=fault.counterexample,
            seconds=watch.elapsed,
        )
    return report(
        valid=None if checked.trusted else True,
        check=checked.method,
        hands=checked.hands or None,  # Only some kinds of proof count the situations.
        served=checked.served if checked.hands else None,
        seconds=watch.elapsed,
        explanation=[] if checked.trusted else explanation,
        trusted=list(checked.trusted),
    )


def _check(
    path: Path, document: Json, given: TrickOptions, watch: Watch
) -> tuple[Checked, list[str]]:
    """Check a whole certificate or one of its cases, and say what it proves."""
    body = {key: value for key, value in document.items() if key not in ("format", "version")}
    if body.get("claim") == "cases":
        return _check_cases(path, body, given, watch)
    name = game_named_in(path, body)
    game = game_in(path, name, given) if name else None
    # A card game may be far too large to list, and its templates are asked under guard instead.
    if game is not None and not isinstance(game, CardGame | DealtGame):
        game = GuardedGame(game, watch)
    files = NamedFiles(
        check_table=functools.partial(_check_table_beside, path, watch),
        read=functools.partial(_read_beside, path),
    )
    checked = check_certificate(body, game, files, watch)
    subject = describe_game(name, hand_of(game)) if name else None
    return checked, [f"Rechecked from the rules: {_claim_in_words(body, subject)}.", *checked.cited]


def _claim_in_words(body: Json, game: str | None) -> str:
    if body["claim"] != "limit":
        return f"{game or 'the trick'} is {body['claim']}"
    for_the_game = f" for {game}" if game else ""
    if "unbounded" in body:
        return f"every deck works{for_the_game}"
    bounds = []
    if "lower" in body:
        bounds.append(f"at least {spell(as_integer(body['lower']))}")
    if "upper" in body:
        bounds.append(f"at most {spell(as_integer(body['upper']))}")
    return f"the largest deck is {' and '.join(bounds)}{for_the_game}"


def _check_cases(
    path: Path, body: Json, given: TrickOptions, watch: Watch
) -> tuple[Checked, list[str]]:
    """Check what `limit` saves for a game: a certificate for each value that it settled."""
    family = game_named_in(path, body)
    cases = as_shape(path, body.get("cases", []), list[Json])
    if not family or not cases or body.keys() != {"game", "claim", "cases"}:
        raise FaultError("claim", "the certificate lists no cases of a game")
    if is_game_source(given):  # Each case makes its own game, from the class.
        kind, settings = kind_and_settings(given)
        given = functools.partial(kind, **settings)
    checks = []
    explanation = []
    for case in cases:
        if not _belongs_to(game_named_in(path, case), family):
            raise FaultError("claim", "one of the cases is about another game")
        checked, lines = _check(path, case, given, watch)
        checks.append(checked)
        explanation += lines
    return of_every_case(checks), explanation


def _belongs_to(name: GameName | None, family: GameName) -> bool:
    """Whether a game has the family's class, and every setting that the family fixes."""
    if name is None or name["name"] != family["name"]:
        return False
    return family["set"].items() <= name["set"].items()


def _beside(certificate: Path, name: str) -> Path:
    """Return the path of a file that a certificate names, which must lie in its own folder."""
    if not re.fullmatch(r"[^/\\\0]{1,250}\.(npz|json|cnf|drat)", name):
        raise SynthError(
            f"{certificate}: {name!r:.60} is not the name of a file in the certificate's own folder"
        )
    return certificate.with_name(name)


def _read_beside(certificate: Path, name: str) -> bytes:
    return read_all_bytes(_beside(certificate, name), LARGEST_PROOF)


def _check_table_beside(certificate: Path, watch: Watch, name: str, game: Game) -> Checked:
    """Check that the named file holds a strategy for this very game, which serves all of it."""
    path = _beside(certificate, name)
    header = header_of(path, None)
    if isinstance(game, GuardedGame):
        game = game.game
    stated = game_named_in(path, header)
    if stated and not is_about(path, stated, game):
        raise FaultError("claim", f"{name} is not a whole strategy for this game")
    strategy = open_strategy(path, header, game, Conventions(), watch)
    if strategy.trick != as_trick(game) or strategy.partial:
        raise FaultError("claim", f"{name} is not a whole strategy for this game")
    checked = check_as_stated(strategy, watch)
    if checked.method == "sampled":
        raise FaultError("claim", f"{name} can only be sampled, which proves nothing")
    return checked
