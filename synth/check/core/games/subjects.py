"""A game that is no trick, as the subject of some evidence.

Evidence says which game it is about, but never makes any code run. The code is either a game of the
gallery, which is part of this checker, or lies in a file or a folder that the user has named.
"""

import functools
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.subjects import Subject, options_in_words
from synth.errors import SynthError
from synth.reading import Json, number, only, require, stored
from synth.rules.about import hand_of, with_hand
from synth.rules.card_game import DealtGame
from synth.rules.cards.definition import TemplateGame
from synth.rules.cards.numbered import require_listable, require_situations
from synth.rules.cards.patterns import CardSet, PatternGame, Places
from synth.rules.cards.tokens import cards_in
from synth.rules.game import Game, Value
from synth.rules.games import GALLERY
from synth.rules.loading import class_in, game_in
from synth.rules.values import from_json


class GameSubject(Subject):
    """A game with its settings."""

    def __init__(self, stated: Json, game: Game, source: str) -> None:
        """`source` says where its rules were read."""
        self.about = {"game": stated}
        self.game = game
        self.source = source
        settings = options_in_words(with_hand(stated["set"], hand_of(game)))
        details = "; ".join(filter(None, [settings, source and f"rules from {source}"]))
        name = f"the game {stated['name'].rpartition(':')[2]}"
        self.title = f"{name} ({details})" if details else name

    def as_game(self, context: Context) -> Any:
        """Return the game itself."""
        return self.game


class CardSubject(GameSubject):
    """A card game, which its templates define at every deck size."""

    kind = "cards"
    game: DealtGame

    def __init__(self, stated: Json, game: Any, source: str, context: Context) -> None:
        """`game` may have any deck, or none. It is `stated` that gives the deck."""
        has_deck = "deck" in stated["set"]
        self.deck = number(from_json(stated["set"]["deck"]), least=1) if has_deck else 0
        super().__init__(stated, game.with_deck(self.deck or 1), source)
        self.context = context
        self.templates: TemplateGame = context.templates_of(self.game)
        if has_deck:
            require_situations(self.templates, self.deck)
        elif self.templates.shrinks():
            self.smallest_deck = self.templates.smallest_deck()

    def as_game(self, context: Context) -> Any:
        """Return the game at its deck, in which each card is its number."""
        require_listable(self.templates, self.deck)
        return self.game

    def with_deck(self, deck: int) -> Subject:
        """Return the same game, with this deck."""
        stated = self.about["game"]
        dealt = {"name": stated["name"], "set": {"deck": deck, **stated["set"]}}
        return CardSubject(stored(dealt), self.game, self.source, self.context)

    def claim(self, verdict: str, **figures: Any) -> Claim:
        """State a claim, with the most cards that the audience draws."""
        return super().claim(verdict, cards_drawn=self.templates.hand, **figures)

    @property
    def patterns(self) -> PatternGame:
        """The same game, for the proofs that need all the cards of a play to be its situation's."""
        require(not self.templates.extra, "claim", "that proof is for games with no extra cards")
        return self.game.patterns(self.templates)

    def count_sights(self) -> int:
        """Count the sights of the deck from their templates."""
        if self.templates.extra:
            carrying = self.templates.carrying
            sights = {
                line[2]
                for line in self.templates.lines()
                if len(line) == 3 and carrying.smallest_deck_with(cards_in(line)) <= self.deck
            }
            templates = set(map(carrying.template_of, sights))
            return sum(carrying.count_like(cards_in(each), self.deck) for each in templates)
        game = self.patterns
        shown_in: list[dict[Places, set[Value]]] = [defaultdict(set) for _ in game.looks]
        for look, patterns_at in zip(game.looks, shown_in, strict=True):
            for pattern, places in map(game.part_of, set().union(*look.values())):
                patterns_at[places].add(pattern)
        seen_on: dict[CardSet, set[Value]] = defaultdict(set)
        for hand in game.hands_in(self.deck):
            for places, patterns in shown_in[hand.look].items():
                seen_on[game.cards_at(hand.cards, places)] |= patterns
        return sum(
            len(seen) * game.carrying.count_like(cards, self.deck)
            for cards, seen in seen_on.items()
        )


def game_subject(stated: Json, context: Context) -> Subject:
    """Make the game that a file states, from rules that the user allows."""
    only(stated, "name set")
    candidates = allowed_rules(stated["name"], context)
    given = next(iter(candidates or context.games), None)
    source = "the gallery" if stated["name"] in GALLERY else ""
    with context.running_code():
        if isinstance(given, str):
            source = given.rpartition(":")[0] or source
            given = class_in(given)
        if given and context.options:
            given = functools.partial(given, **context.options)
        game = game_in(context.path, stated, given)
    if hand_of(game) is None:
        return GameSubject(stated, game, source)
    return CardSubject(stated, game, source, context)


def allowed_rules(name: str, context: Context) -> list[Any]:
    """List, best first, the rules that the user allows for the game `module:Class`.

    Each is FILE.py:Class or a name of the gallery. A program may also give a class or a game.
    """
    module, _, kind = name.rpartition(":")
    objects = [given for given in context.games if not isinstance(given, str)]
    sources = [given for given in context.games if isinstance(given, str)]
    named = [source for source in sources if source.rpartition(":")[2].lower() == kind.lower()]
    same_file = [source for source in named if Path(source.rpartition(":")[0]).stem == module]
    in_folder = [f"{file}:{kind}" for file in python_files(context) if file.stem == module]
    in_gallery = [name] if name in GALLERY and len(context.games) != 1 else []
    return [*objects, *same_file, *in_folder, *named, *in_gallery]


def python_files(context: Context) -> Iterable[Path]:
    """List the folder of games. A sweep keeps earlier versions further down, so those come last."""
    if context.games_folder is None:
        return []
    if not context.games_folder.is_dir():
        raise SynthError(f"--games takes a folder, and {context.games_folder} is none")
    return sorted(context.games_folder.rglob("*.py"), key=lambda file: (len(file.parts), file))
