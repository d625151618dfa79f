"""`encode` and `decode`: the assistant's part and the magician's.

The library's two functions return cards or values. The command line calls `perform` for each typed
line, which also spells the answer and can show the working.
"""

import contextlib
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from synth.errors import SynthError
from synth.files.notation import Notation, Typed
from synth.files.sources import Source, TrickOptions, is_file, load
from synth.files.typed_cards import as_display, as_situation, read_cards
from synth.game import Value
from synth.hands import Answer, Display, Situation
from synth.model.strategy import NO_WORKING, GameStrategy, Strategy
from synth.results import GamePerformance, Performance
from synth.strategies.cards import DECK, Conventions
from synth.trick import Trick
from synth.values import KINDS, are_values, parse_value, text_of, to_json


def encode(
    strategy: Source,
    hand: str | Sequence[int] | Value,
    trick: TrickOptions = None,
    *,
    pick: str | Sequence[int | str] = (),
    secret: int | None = None,
    all: bool = False,
    conventions: Conventions | None = None,
) -> Any:
    """Return the Display for a hand, given in any order, as numbers from 0, names or typed text.

    With `all`, a list of every Display that the magician would read rightly.
    For a game that is no Trick: the move for a situation.
    """
    player = load(strategy, sized_by("encode", hand, strategy, trick), conventions=conventions)
    if player.trick is None:
        return player.move_in(_require_value(hand))
    typed, notation = _read(hand, player, conventions)
    picked, _ = _read(pick, player, conventions)
    typed.pick += [card for card in picked.cards if card is not None]
    if secret is not None:
        typed.secret = secret
    situation = as_situation(typed, player.trick, notation)
    displays = player.displays_for(situation) if all else [player.encode(situation)]
    displays = [Display(notation.tagged(show), turns) for show, turns in displays]
    return displays if all else displays[0]


def decode(
    strategy: Source,
    display: str | Display | Sequence[int | None] | Value,
    trick: TrickOptions = None,
    *,
    conventions: Conventions | None = None,
) -> Any:
    """Return the Answer, from the display alone.

    For a Trick with several guesses, and for any other game: a tuple of the answers to a sight.
    """
    cards = display.show if isinstance(display, Display) else display
    player = load(strategy, sized_by("decode", cards, strategy, trick), conventions=conventions)
    if player.trick is None:
        return player.answers_to(_require_value(display))
    typed, notation = _read(display, player, conventions)
    given = player.guesses(as_display(typed, player.trick, notation))
    answers = tuple(Answer(notation.tagged(hide), secret) for hide, secret in given)
    return answers if player.trick.guesses > 1 else answers[0]


def _require_value(value: Value) -> Value:
    if not are_values([value]):
        raise SynthError(f"{value!r:.80} is no value: {KINDS}")
    return value


def sized_by(command: str, cards: Any, source: Source, trick: TrickOptions) -> TrickOptions:
    """Add the size of the hand to the options, as the cards show it, unless they give one.

    Only a construction or a user's code needs that, since any other strategy brings its trick.
    """
    brings_trick = isinstance(source, Strategy | Mapping | Set) or is_file(source)
    if brings_trick or not isinstance(trick, Mapping | None):
        return trick
    with contextlib.suppress(SynthError, TypeError):  # Whatever is wrong is reported later.
        if isinstance(cards, str):
            cards = Notation(DECK, jokers=True).parse(cards).cards
        options = dict(trick or {})
        hand = len(cards)
        if command == "decode" and options.get("layout") != "inline":
            hand += options.get("hidden", 1)
        return {"hand": max(hand, 2), **options}
    return trick


def _read(cards: Any, player: Strategy, conventions: Conventions | None) -> tuple[Typed, Notation]:
    """Read typed cards. Unless the conventions name the cards, the strategy's file may."""
    assert player.trick
    return read_cards(cards, player.trick, (conventions or Conventions()).or_naming(player.naming))


def perform(
    command: str,
    strategy: Strategy,
    line: str,
    conventions: Conventions,
    explain: bool,
    named: bool = False,
    every: bool = False,
) -> Performance | GamePerformance:
    """Answer one typed line of `synth encode` or `synth decode`, in the notation that it used.

    If the line shows no card, `named` says whether to answer with names. With `every`, list all the
    displays that the magician would read rightly.
    """
    trick = strategy.trick
    if trick is None:
        if every:
            raise SynthError("--all is for a trick, and no other game")
        assert isinstance(strategy, GameStrategy)
        return _perform_game(command, strategy, line, explain)
    typed, notation = _read(line, strategy, conventions)
    if set(typed.cards) <= {None}:
        notation = replace(notation, named=named)

    given: Situation | Display
    displays: list[Display] = []
    if command == "encode":
        given = as_situation(typed, trick, notation)
        row = strategy.row_for(given)
        hand = list(row.hand)
        display = Display(row.show, row.turns)
        answers = [Answer(row.hide, row.secret)]
        if every:
            displays = strategy.displays_for(given)
        text = "\n".join(notation.cards(*each) for each in displays or [display])
    else:
        given = as_display(typed, trick, notation)
        display = given
        answers = list(strategy.guesses(display))
        hand = sorted(card for card in (*display.show, *answers[0].hide) if card is not None)
        text = " or ".join(_spell_answer(answer, trick, notation) for answer in answers)
    listed = [{"show": list(show), "turns": list(turns)} for show, turns in displays]
    return Performance(
        command=command,
        trick=trick,
        hand=hand,
        show=list(display.show),
        hide=list(answers[0].hide),
        turns=list(display.turns),
        secret=answers[0].secret,
        guesses=[{"hide": list(hide), "secret": secret} for hide, secret in answers],
        displays=listed if every else None,
        text=text,
        explanation=strategy.working(given, notation.cards) if explain else [],
    )


def _spell_answer(answer: Answer, trick: Trick, notation: Notation) -> str:
    cards = notation.cards(answer.hide)
    return f"{cards} secret={answer.secret}" if trick.secret > 1 else cards


def _perform_game(
    command: str, strategy: GameStrategy, line: str, explain: bool
) -> GamePerformance:
    """Answer one typed situation or sight of a game that is no trick."""
    # A line that is one of the game's own strings needs no quotes.
    known = strategy.moves if command == "encode" else strategy.answers
    value = line.strip() if line.strip() in known else parse_value(line)
    if command == "encode":
        move = strategy.move_in(value)
        parts = {"situation": to_json(value), "move": to_json(move)}
        text = text_of(move)
    else:
        answers = strategy.answers_to(value)
        parts = {"sight": to_json(value), "answers": to_json(answers)}
        text = " or ".join(map(text_of, answers))
    return GamePerformance(
        command=command,
        game=strategy.about["game"],
        text=text,
        explanation=[NO_WORKING] if explain else [],
        **parts,
    )
