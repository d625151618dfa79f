"""Recheck a certificate: the referee's checker, with the steps that it must leave to others."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, cast

from synth.check.core.certificates import Checker
from synth.check.core.drat.hints import Hints
from synth.check.core.drat.proofs import Clauses
from synth.check.core.tricks.matchings import Crowd, Runs
from synth.check.core.tricks.rules import TrickRules
from synth.check.findings import Checked, FaultError, Method, translated
from synth.check.games import check_refutation
from synth.check.hints import hints_for
from synth.check.table_rules import KNOWN, TableRules
from synth.errors import SynthError
from synth.reading import Json, only
from synth.rules.card_game import CardGame, DealtGame
from synth.rules.cards.definition import TemplateGame
from synth.rules.game import Game
from synth.rules.guard.templates import require_listable, require_situations, templates_of
from synth.rules.trick import Trick
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch

trapped_in: Callable[..., Crowd] = deferred("synth.check.fast.violators:trapped_in")
"""It needs NumPy, which most certificates do not."""

FOR_ANY_VARIANT = {"table", "general", "face_up"}
"""The keys of the kinds of evidence that hold whatever variants a trick has."""


class NamedFiles(NamedTuple):
    """The way to the files that a certificate names."""

    check_table: Callable[[str, Game], Checked]
    """Checks that the named file holds a whole strategy for this game."""
    read: Callable[[str], bytes]


def check_certificate(
    certificate: Json, game: Game | None, files: NamedFiles, watch: Watch
) -> Checked:
    """Check a certificate. `game` is the one that it is about, or None if it states a trick."""
    checker = _Checker(files, watch)
    try:
        with translated():
            if game is None:
                checker.certificate(certificate)
            elif isinstance(game, CardGame | DealtGame):
                checker.whole_card_game(game, certificate)
            else:
                checker.any_game(game, certificate)
    except KeyError as error:
        raise SynthError(f"the certificate lacks the key {error}") from None
    except (TypeError, AttributeError, IndexError, RecursionError) as error:
        raise SynthError(f"the certificate is malformed: {error}") from None
    trusted = tuple(dict.fromkeys(checker.unchecked))
    method: Method = "unchecked" if trusted else "certificate"
    served, hands = (0, 0) if certificate["claim"] == "limit" else checker.served
    return Checked(method, served, hands, trusted, tuple(checker.cited))


def check_unsaved_certificate(
    certificate: Json, game: Game | None, attachments: Mapping[str, str], watch: Watch
) -> Checked:
    """Check a certificate straight from a search. The files that it names are still just texts."""

    def check_table(name: str, game: Game) -> Checked:
        raise FaultError("claim", f"{name} has not been written")

    files = NamedFiles(check_table, read=lambda name: attachments[name].encode())
    return check_certificate(certificate, game, files, watch)


class _Checker(Checker):
    """The referee's checker, with each of the methods that it leaves open to be replaced."""

    def __init__(self, files: NamedFiles, watch: Watch) -> None:
        super().__init__(Path())
        self.files = files
        self.watch = watch

    def admit(self, certificate: Json) -> None:
        """Refuse a proof that does not hold for a variant that the referee lacks."""
        is_limit = certificate["claim"] == "limit"
        trick = Trick.from_dict(certificate["trick"], deck=not is_limit)
        if is_limit:
            if "upper" in certificate and not trick.shrinks:
                raise FaultError("claim", "a larger deck of this trick might work again")
        elif not certificate.keys() & FOR_ANY_VARIANT:
            trick.require_within(KNOWN, "this kind of certificate")

    def rules(self, options: Json) -> TableRules:
        """Return the referee's rules. Variants that it lacks are carried along, to compare tricks by."""
        trick = Trick.from_dict(options)
        lacking = {name: value for name, value in trick.variants().items() if name not in KNOWN}
        known = {name: value for name, value in trick.to_dict().items() if name not in lacking}
        rules = TableRules(Trick(**known))
        rules.trick = trick
        rules.smallest_deck = trick.smallest_deck
        rules.options |= lacking
        return rules

    def named_table(self, rules: TrickRules, name: Json) -> None:
        """Play a table in any format."""
        self.play_table(cast(TableRules, rules).trick, name)

    def general(self, rules: TrickRules, certificate: Json) -> None:
        """Check evidence from the general methods, with the trick as a game like any other."""
        self.any_game(cast(TableRules, rules).trick, certificate)

    def count_trapped(self, rules: TrickRules, runs: Runs) -> Crowd:
        """Count a violator on arrays, which is much faster than hand by hand."""
        return trapped_in(cast(TableRules, rules), runs, self.watch)

    def hints(self, formula: Clauses, proof: bytes) -> Hints:
        """Have a compiled search find hints for a long DRAT proof."""
        return hints_for(formula, proof, self.watch)

    def read(self, name: Json) -> bytes:
        """Return the contents of a named file, which may not have been written to disk yet."""
        return self.files.read(name)

    def tick(self, doing: str, done: int, total: int) -> None:
        """Report progress, and enforce the time limit."""
        self.watch.tick(doing, done, total)

    def templates(self, rules: CardGame) -> TemplateGame:
        """Ask the rules under guard, and only once for all the decks of a game."""
        return templates_of(self.dealt, self.watch)

    def with_deck(self, rules: CardGame, deck: int) -> Game:
        """Return the card game at one deck size, if it is small enough to be listed."""
        game = self.dealt.with_deck(deck)
        require_listable(game, self.watch)
        return game

    def whole_card_game(self, game: CardGame | DealtGame, certificate: Json) -> None:
        """Check a certificate about a card game. It is the certificate that states the deck."""
        self.dealt = game if isinstance(game, DealtGame) else game.with_deck(1)
        if certificate["claim"] != "limit":
            require_situations(self.dealt, self.watch)
        self.card_game(self.dealt.rules, certificate)

    def any_game(self, game: Game, certificate: Json) -> None:
        """Check a table or a refutation by the game's own rules."""
        if certificate["claim"] == "possible" and "table" in certificate:
            only(certificate, "trick game claim table")
            self.play_table(game, certificate["table"])
        else:
            self.unchecked += check_refutation(game, certificate, self.read, self.watch)

    def play_table(self, game: Game, name: str) -> None:
        """Check that the named file holds a whole strategy for this game."""
        played = self.files.check_table(name, game)
        self.served = (played.served, played.hands)
