"""The one way into the checker. It gives the core a clock, a guard and the accelerators."""

import contextlib
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, cast

from synth.check import forms
from synth.check.core.cards.rule_files import check_card_rule
from synth.check.core.cards.tables import check_card_table
from synth.check.core.claims import Claim
from synth.check.core.context import Context, Screening
from synth.check.core.counts import check_count
from synth.check.core.documents import is_of_a_sweep
from synth.check.core.evidence import check_document, check_file
from synth.check.core.games.strategies import GameTable, check_game_table
from synth.check.core.games.subjects import CardSubject, GameSubject
from synth.check.core.limits import limit_from
from synth.check.core.subjects import Subject, TrickSubject
from synth.check.core.sweeps.folders import check_sweep
from synth.check.core.tables.coded import CodedTable
from synth.check.core.tables.coded_orbits import play_coded_orbits
from synth.check.core.tables.files import check_coded, claim_of_cyclic
from synth.check.core.tricks.as_games import TrickGame
from synth.check.core.tricks.rules import TRICK_DEFAULTS, TrickRules
from synth.check.live.pinned_games import check_obeying, check_refuted_pins
from synth.reading import Json, plain_errors, require
from synth.rules.about import about, about_every_deck
from synth.rules.card_game import DealtGame
from synth.rules.game import Game, Value
from synth.rules.guard import require_room
from synth.rules.guard.calls import MOST_BYTES, playing_rules, users_code
from synth.rules.guard.guarded import GuardedGame
from synth.rules.guard.templates import templates_of
from synth.rules.narrowed import NarrowedGame
from synth.rules.trick import DEFAULTS, Trick
from synth.runtime.lazy import deferred
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch

_ACCELERATORS = {
    "coded": deferred("synth.check.fast.tables:screen_table"),
    "cyclic": deferred("synth.check.fast.cyclic_tables:screen_cyclic_table"),
    "affine": deferred("synth.check.fast.affine_tables:screen_free_sets"),
    "gaps": deferred("synth.check.fast.gap_rules:screen_rule_on_gaps"),
    "cards": deferred("synth.check.fast.card_tables:screen_card_table"),
    "trapped": deferred("synth.check.fast.card_violators:count_trapped_on_arrays"),
    "symmetries": deferred("synth.check.fast.symmetries:screen_symmetries"),
    "violator": deferred("synth.check.fast.violators:trapped_in"),
}
_check_procedure = deferred("synth.check.live.procedures:check_procedure")
_check_restricted = deferred("synth.check.live.restricted:check_none_restricted")
_check_restrictions = deferred("synth.check.live.restricted:check_restrictions")
"""Each of these needs NumPy, which most certificates do not."""
FEW_ROWS = 5000
"""The core plays so many in less time than NumPy takes to load."""


def check(
    evidence: Path | Json | forms.Form,
    watch: Watch,
    game: Game | None = None,
    helpers: forms.Helpers | None = None,
    **request: Any,
) -> Claim:
    """Check a file, a sweep's folder, a certificate in memory, or one of the `forms`.

    Return what it proves. Raise FaultError if it is false, and another SynthError if it cannot be
    checked. `game` is the one that evidence in memory is about, and `request` has fields of Context.
    """
    helpers = helpers or forms.Helpers()
    faster: Json = {name: partial(each, watch=watch) for name, each in _ACCELERATORS.items()}
    faster |= {"trick": _trick_subject, "form": _check_form}
    if helpers.hints:
        faster["hints"] = partial(helpers.hints, watch=watch)
    if helpers.header and helpers.table:
        faster |= {"header": helpers.header, "text": partial(_check_text, helpers.table)}
    path = evidence if isinstance(evidence, Path) else Path("the evidence")
    context = _GuardedContext(path, faster=faster, trick_defaults=DEFAULTS, watch=watch, **request)
    if isinstance(evidence, Path):
        with plain_errors(path):
            return check_sweep(context) if is_of_a_sweep(context) else check_file(context)
    assert game is not None
    if isinstance(evidence, dict):
        with plain_errors(path):
            allowed = () if "trick" in evidence else [game]
            return check_document(evidence, replace(context, games=allowed))
    has_deck = not isinstance(evidence, forms.LimitSides)
    return _check_form(_subject_for(game, has_deck, context), evidence, context)


def _subject_for(game: Game, has_deck: bool, context: Context) -> Subject:
    stated: Json = about(game) if has_deck else about_every_deck(game)
    if "trick" in stated:
        return _trick_subject(stated["trick"], has_deck)
    if isinstance(game, DealtGame):
        return CardSubject(stated["game"], game, "", context)
    return GameSubject(stated["game"], game, "")


def _check_text(
    read: Callable[[Path, Json], forms.Form], subject: Subject, header: Json, context: Context
) -> Claim:
    """Check a table or a rule that a quicker or more lenient reader has opened."""
    return _check_form(subject, read(context.path, header), context)


def _check_form(subject: Subject, form: forms.Form, context: Any) -> Claim:
    """Send evidence in memory to its check. It is played by the rules of the subject."""
    trick = getattr(form, "trick", None)
    is_fitting = trick is None or subject.is_stated_by({"trick": trick.to_dict()})
    require(is_fitting, "claim", "the strategy is for another trick")
    match form:
        case forms.NoEvidence():
            return subject.claim("unknown")
        case forms.LimitSides():
            return limit_from(subject, form.sides, form.unbounded)
        case forms.Count():
            return check_count(subject, form.found, context, form.cyclic, form.constraints)
        case forms.ListedMoves():
            table = GameTable(form.moves, form.answers, form.partial, form.symmetries)
            return check_game_table(subject, table, context)
        case forms.CodedRows():
            table_of_codes = CodedTable(subject.rules, form.codes, form.places, form.turns)
            return check_coded(subject, table_of_codes, form.partial, context)
        case forms.CyclicRows():
            table_of_codes = CodedTable(subject.rules, form.codes, form.places, form.turns)
            rows, hands = play_coded_orbits(table_of_codes, form.steps, context)
            return claim_of_cyclic(subject, False, rows, hands)
        case forms.CardRows():
            return check_card_table(cast(CardSubject, subject), *form, context)
        case forms.CardRuleText():
            return check_card_rule(cast(CardSubject, subject), form.header, context)
        case forms.SolversWord() | forms.FixedHand() | forms.PricedConflict():
            return cast(Claim, _check_restricted(subject, form, context.watch))
        case forms.ObeyingMoves():
            claim = _check_form(subject, form.table, context)
            return check_obeying(claim, subject, form, context)
        case forms.RefutedPins():
            return check_refuted_pins(subject, form, context)
        case forms.Restricted():
            claim = _check_form(subject, form.table, context)
            return cast(Claim, _check_restrictions(claim, form, context.watch))
    return cast(Claim, _check_procedure(subject, form, context))


class _NewVariant(Subject):
    """A trick with a variant that the core does not restate. It is a game like any other."""

    kind = "trick"

    def __init__(self, options: Json, has_deck: bool) -> None:
        self.trick = Trick.from_dict(options, has_deck)
        self.has_deck = has_deck
        self.about = {"trick": options}
        self.title = f"Cheney's trick ({self.trick.describe(has_deck)})"
        self.smallest_deck = self.trick.smallest_deck if self.trick.shrinks else None

    @property
    def rules(self) -> TrickRules:  # type: ignore[override]
        """Refuse, and name the variant."""
        return TrickRules(self.about["trick"])

    def as_game(self, context: Context) -> Any:
        return self.trick

    def with_deck(self, deck: int) -> Subject:
        return _NewVariant(self.about["trick"] | {"deck": deck}, has_deck=True)

    def is_stated_by(self, document: Json) -> bool:
        return (
            "trick" in document and Trick.from_dict(document["trick"], self.has_deck) == self.trick
        )


def _trick_subject(options: Json, has_deck: bool = True) -> Subject:
    is_restated = options.keys() <= {"deck", "hand", *TRICK_DEFAULTS}
    return (TrickSubject if is_restated else _NewVariant)(options, has_deck)


@dataclass(frozen=True)
class _GuardedContext(Context):
    """It heeds the time limit and the memory of the machine, and explains mistakes in a game."""

    watch: Watch = field(default_factory=Watch)
    seed: int = 0
    """For the sample of a procedure that is too large to be played in full."""
    tally: bool = False
    """Whether a procedure's wrong answers are counted, and not reported."""
    is_listed: bool = False
    """Whether a search has just listed the game, and so has seen that its rules give values."""

    def tick(self, doing: str, done: int, total: int) -> None:
        self.watch.tick(doing, done, total)

    @contextlib.contextmanager
    def playing(
        self, game: Any, only: Collection[Value] | None = None, one_move: bool = False
    ) -> Iterator[Any]:
        if isinstance(game, NarrowedGame):
            with self.playing(game.game, only if game.among is None else game.among) as whole:
                yield NarrowedGame(whole, game.among, [*chain(*game.demands.values())])
            return
        if isinstance(game, DealtGame):  # It is played from its templates, so no rule is called.
            with users_code(self.watch):
                yield game
            return
        if isinstance(game, TrickGame):
            require_room(Trick(**game.rules.given), self.watch, only=only, one_move=one_move)
        else:
            game = game if self.is_listed else GuardedGame(game, self.watch)
            require_room(game, self.watch, only=only, one_move=one_move)
        with playing_rules(self.watch):
            yield game

    def screen(self, name: str, *table: Any) -> Screening:
        is_small = (
            name in ("coded", "cyclic")
            and len(table[0].codes) * len(table[0].rules.heckles) < FEW_ROWS
        )
        if is_small and "numpy" not in sys.modules:
            return Screening(confirmed=False)
        return super().screen(name, *table)

    def running_code(self) -> contextlib.AbstractContextManager[None]:
        return users_code(self.watch, MOST_BYTES)

    def templates_of(self, game: Any) -> Any:
        return templates_of(game, self.watch)

    def require_room(self, size: int, what: str) -> None:
        require_memory(size, f"reading {what}")
