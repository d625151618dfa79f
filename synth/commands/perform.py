"""`encode` and `decode`: the assistant's part and the magician's.

The library's two functions return cards or values. The command line hands typed lines to a
`LinePlayer`, which also spells the answers and can show the working.
"""

import contextlib
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any

from synth.commands.game_player import GamePlayer, spelled
from synth.commands.results import GamePerformance, Performance
from synth.commands.sources.resolve import USUAL_CONVENTIONS, Source, TrickOptions, is_file, load
from synth.errors import SynthError
from synth.files.notation import Notation, Typed
from synth.files.typed_cards import as_display, as_situation, read_cards
from synth.model.strategy import NO_WORKING, GameStrategy, Strategy
from synth.rules.game import Value
from synth.rules.hands import Answer, Display, Row
from synth.rules.trick import Trick
from synth.rules.values import to_json
from synth.strategies.cards import DECK, Conventions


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
        return _game_player("encode", player, conventions).play_value(hand)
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
        return _game_player("decode", player, conventions).play_value(display)
    typed, notation = _read(display, player, conventions)
    given = player.guesses(as_display(typed, player.trick, notation))
    answers = tuple(Answer(notation.tagged(hide), secret) for hide, secret in given)
    return answers if player.trick.guesses > 1 else answers[0]


def _game_player(command: str, strategy: Strategy, conventions: Conventions | None) -> GamePlayer:
    assert isinstance(strategy, GameStrategy)
    return GamePlayer(command, strategy, conventions or USUAL_CONVENTIONS)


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
    conventions = (conventions or USUAL_CONVENTIONS).or_naming(player.naming)
    return read_cards(cards, player.trick, conventions)


Played = tuple[Any, Notation, Any]
"""What a line gives, the notation of its answer, and the strategy's part.

For `encode` the first is a Situation and the last a Row. For `decode` they are a Display and Answers.
"""


class LinePlayer:
    """Answers typed lines of `synth encode` or `synth decode`, each in the notation that it used.

    Lines are given in blocks. A bad line raises SynthError in its turn, after the answers before it.
    Beside each line, `named` says whether to answer with names if the line shows no card.
    With `every`, an answer lists all the displays that the magician would read rightly.
    """

    def __init__(
        self,
        command: str,
        strategy: Strategy,
        conventions: Conventions,
        explain: bool = False,
        every: bool = False,
    ) -> None:
        self.command = command
        self.strategy = strategy
        self.conventions = conventions.or_naming(strategy.naming)
        self.explain = explain
        self.every = every

    def texts(self, lines: list[str], named: list[bool]) -> Iterator[str]:
        """Yield what is printed for each line: any working, and then the answer."""
        trick = self.strategy.trick
        if trick is None or self.explain or self.every:
            for result in self.results(lines, named):
                yield "\n".join([*result.explanation, result.text])
        elif self.command == "encode":
            for _, notation, row in self._play(trick, lines, named):
                yield notation.cards(row.show, row.turns)
        else:
            for _, notation, answers in self._play(trick, lines, named):
                yield _spell_answers(answers, trick, notation)

    def results(
        self, lines: list[str], named: list[bool]
    ) -> Iterator[Performance | GamePerformance]:
        """Yield the whole result of each line."""
        trick = self.strategy.trick
        if trick is None:
            if self.every:
                raise SynthError("--all is for a trick, and no other game")
            player = _game_player(self.command, self.strategy, self.conventions)
            for line in lines:
                yield _perform_game(self.command, player, line, self.explain)
        else:
            for played in self._play(trick, lines, named):
                yield self._result(trick, *played)

    def _play(self, trick: Trick, lines: list[str], named: list[bool]) -> Iterator[Played]:
        """Read the lines as far as the first bad one, and play those as a block."""
        by_number = Notation.of(trick, self.conventions)
        by_name = Notation.of(trick, self.conventions, named=True)
        understand = as_situation if self.command == "encode" else as_display
        given: list[Any] = []
        notations = []
        failure = None
        try:
            for line, uses_names in zip(lines, named, strict=True):
                typed = by_number.parse(line)
                if typed.cards.count(None) < len(typed.cards):
                    uses_names = typed.named
                notation = by_name if uses_names else by_number
                given.append(understand(typed, trick, notation))
                notations.append(notation)
        except SynthError as error:
            failure = error
        if given:
            play = self.strategy.rows_for if self.command == "encode" else self.strategy.guesses_for
            yield from zip(given, notations, play(given), strict=True)
        if failure:
            raise failure

    def _result(self, trick: Trick, given: Any, notation: Notation, part: Any) -> Performance:
        displays: list[Display] = []
        if self.command == "encode":
            row: Row = part
            hand = list(row.hand)
            display = Display(row.show, row.turns)
            answers = [Answer(row.hide, row.secret)]
            if self.every:
                displays = self.strategy.displays_for(given)
            text = "\n".join(notation.cards(*each) for each in displays or [display])
        else:
            display = given
            answers = list(part)
            hand = sorted(card for card in (*display.show, *answers[0].hide) if card is not None)
            text = _spell_answers(answers, trick, notation)
        listed = [{"show": list(show), "turns": list(turns)} for show, turns in displays]
        return Performance(
            command=self.command,
            trick=trick,
            hand=hand,
            show=list(display.show),
            hide=list(answers[0].hide),
            turns=list(display.turns),
            secret=answers[0].secret,
            guesses=[{"hide": list(hide), "secret": secret} for hide, secret in answers],
            displays=listed if self.every else None,
            text=text,
            explanation=self.strategy.working(given, notation.cards) if self.explain else [],
        )


def _spell_answers(answers: Sequence[Answer], trick: Trick, notation: Notation) -> str:
    spelt = []
    for hide, secret in answers:
        cards = notation.cards(hide)
        spelt.append(f"{cards} secret={secret}".lstrip() if trick.secret > 1 else cards)
    return " or ".join(spelt)


def perform(
    command: str,
    strategy: Strategy,
    line: str,
    conventions: Conventions,
    explain: bool,
    named: bool = False,
) -> Performance | GamePerformance:
    """Answer one typed line, as a block of one."""
    [result] = LinePlayer(command, strategy, conventions, explain).results([line], [named])
    return result


def _perform_game(command: str, player: GamePlayer, line: str, explain: bool) -> GamePerformance:
    """Answer one typed situation or sight of a game that is no trick."""
    value, reply = player.play_line(line)
    if command == "encode":
        parts = {"situation": to_json(value), "move": to_json(reply)}
        text = spelled(reply)
    else:
        parts = {"sight": to_json(value), "answers": to_json(reply)}
        text = " or ".join(map(spelled, reply))
    return GamePerformance(
        command=command,
        game=player.strategy.about["game"],
        text=text,
        explanation=[NO_WORKING] if explain else [],
        **parts,
    )
