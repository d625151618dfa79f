"""Which game the rules of a card game state, at each deck size.

The rules are asked only about templates. They state `hand`, the number of cards that are drawn, and
`extra`, the most cards that one play brings in from the rest of the deck.

Definition. For each template of a set of `hand` cards, ask `situations`, with those cards as
`self.cards`. A value is a *situation* of a deck if the deck has its cards, and its template is that
of one of the results. A *deal* is a situation together with `extra` other cards. For each template of
a deal, ask for the moves, the sights of each and their right answers. Carry these, in order, to every
deal with that template. A deck has those of them for which it has the cards.

If no rule compares two cards or reads a rank, the templates are those of `BySuit`. Otherwise they are
those of `ByRank`, with a single suit unless some rule reads a suit or a rank. There a rule is not asked
again about a template which differs from an earlier one only in what the rule did not look at. The
same answers are carried to it, place by place.

Two things are checked of the answers, for every template.

1. Under `BySuit`, a relabelling of a deal's own cards takes its plays to those of the relabelled deal,
   and likewise for the situations of a drawn set. It is enough to try generators.
2. With one more card to bring in, the rules give just what they gave for the deals within that.

Theorem. A smaller deck has just those situations, moves, sights and answers whose cards it holds.
Under `BySuit`, every relabelling of a deck keeps its game.

Proof. By the second check, two deals that differ in one card agree on the plays that lack it. So it does
not matter which cards a play leaves unused. A relabelling of the deck acts on a deal as a map that keeps
the order in each suit, after a relabelling of the deal's own cards. The definition allows for the one,
and the first check for the other.

So nothing is assumed of the code. The other checks here only catch rules that cannot be what their
author meant.
"""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations, count, islice, product
from typing import Any

from synth.errors import NoGameError, SynthError
from synth.reading import Tick, at_most, stop_past
from synth.rules.cards.drawn import Asking, Plays
from synth.rules.cards.look_alikes import refuse_look_alikes
from synth.rules.cards.relabellings import generators
from synth.rules.cards.templates import ByRank, BySuit, Carrying, Relabelling
from synth.rules.cards.tokens import Card, card_numbered, cards_in, number_of, on_places, renamed
from synth.rules.game import Value
from synth.rules.mistakes import RULES, Line, about_call, about_class, about_line, brief
from synth.rules.notation import in_order

Deal = tuple[Value, frozenset[Card]]
"""A situation, and the other cards that its plays may bring in."""

MOST_SUITS = 1000
MOST_DEALS = 100_000
"""The most templates of drawn sets, and of deals."""
MOST_ASKED = 5_000_000
"""The most values that the rules may give for all the templates together."""
PROBED_SITUATIONS = 200_000
"""So many situations of larger draws are looked at, to see whether `hand` is too small."""

TELLS_CARDS_APART = (
    "So the rules tell the cards of a suit apart, perhaps by the order of a set or of self.cards. "
    "Write frozenset(cards) where order does not count, permutations(cards) for every order, "
    "and sorted(cards) for the rising one. "
    "A rule that draws at random fails in this way too."
)


def require_sizes(rules: Any) -> None:
    """Refuse a card game that does not state its `hand`, `extra` and `suits` as whole numbers."""
    if not hasattr(rules, "hand"):
        raise SynthError(
            f"{about_class(type(rules))} does not say how many cards the audience draws. "
            "Add the line `hand = N` to the class, or `self.hand = N` to its __init__, "
            "where N is the most cards that one situation holds"
        )
    for name, least, most in (("hand", 1, 200), ("extra", 0, 200), ("suits", 1, MOST_SUITS)):
        size = getattr(rules, name)
        if type(size) is not int or not least <= size <= most:
            complaint = f"{name} must be from {least} to {most}, not {size!r:.40}"
            raise SynthError(f"{about_class(type(rules))}: {complaint}")


class LooksCloserError(Exception):
    """The rules have looked at something that the templates in use do not keep."""


def ask_rules(rules: Any, tick: Tick) -> "TemplateGame":
    """Use the fewest templates that keep all that the rules look at."""
    require_sizes(rules)
    with contextlib.suppress(LooksCloserError):
        return TemplateGame(rules, BySuit(rules.suits), tick)
    with contextlib.suppress(LooksCloserError):
        return TemplateGame(rules, ByRank(1), tick)
    return TemplateGame(rules, ByRank(rules.suits), tick)


class EarlierAskings:
    """Finds an earlier value on which the rules must have done just what they would do on this one."""

    def __init__(self, carrying: Carrying) -> None:
        """Nothing has been asked yet."""
        self.carrying = carrying
        self.asked: dict[Value, Value] = {}

    def view(self, value: Value, by_suit: bool, by_rank: bool) -> Value:
        """Give all that the rules can learn of a value, if they read its suits or its ranks or not."""
        cards = self.carrying.rising(cards_in(value))
        marks = self.carrying.outline(list(map(number_of, cards)))
        suits = tuple(card.suit for card in cards) if by_suit else None
        ties = tuple(mark >= self.carrying.suits for mark in marks) if by_rank else None
        return on_places(value, cards), suits, ties

    def view_in(self, asking: Asking, value: Value) -> Value:
        """Give what the rules have learned of a value in this asking."""
        by_suit = not asking.noticed.isdisjoint(("suit", "number"))
        by_rank = not asking.noticed.isdisjoint(("rank", "number"))
        return self.view(value, by_suit, by_rank)

    def add(self, asking: Asking, value: Value) -> None:
        """Note that the rules were asked about a value."""
        self.asked[self.view_in(asking, value)] = value

    def like(self, value: Value) -> Value:
        """Return such an earlier value, or None."""
        pattern, suits, ties = self.view(value, True, True)
        views = product([pattern], (None, suits), (None, ties))
        return next((self.asked[view] for view in views if view in self.asked), None)


class TemplateGame:
    """All that the rules of a card game give for its templates. That defines it at every deck size."""

    def __init__(self, rules: Any, carrying: Carrying, tick: Tick) -> None:
        """Ask the rules, and check their answers."""
        self.rules = rules
        self.carrying = carrying
        self.in_order = isinstance(carrying, ByRank)
        """Whether the rules compare cards or ranks."""
        self.hand: int = rules.hand
        self.extra: int = rules.extra
        self.suits = carrying.suits
        self.guesses: int = rules.guesses
        self.has_integers = False  # Whether some value holds an integer from 0.
        self.tick = tick
        self.serials = count(1)
        self.values_asked = 0

        self.asked_as: dict[Deal, Deal] = {}
        """For a deal that was not asked about, the one whose plays it has."""
        self.situations = self.ask_for_situations()
        """The templates of the situations."""
        self.plays = dict(self.ask_about(self.deals(self.extra)))
        """The plays of each other template of a deal."""
        if not self.in_order:
            self.require_suits_alike()
        if self.extra:
            self.require_enough_extra()
        self.require_enough_hand()
        if not any(cards_in(line[-1]) for line in self.lines()):
            raise SynthError(
                f"{about_call(rules, 'situations', ())} gives no card, and nor does any other "
                "rule. Take the cards from self.cards"
            )
        if self.has_integers:
            refuse_look_alikes(rules, self.lines(), 1 if self.in_order else self.suits)
        del self.tick

    # The definition.

    def deals_of(
        self, situation: Value, deck: int, holding: Collection[Card] = ()
    ) -> Iterator[tuple[Plays, Relabelling]]:
        """Give the plays of a situation in a deck: templates, with the map that carries them there.

        Deals that lack a card of `holding` are left out.
        """
        own = cards_in(situation)
        needed = set(holding) - own
        if len(needed) > self.extra:
            return
        others: list[Card] = []
        if self.extra > len(needed):
            # A deck with too few other cards borrows some, and the plays that use those are dropped.
            numbers = range(max(deck, len(own) + self.extra))
            others = [card_numbered(number, self.suits) for number in numbers]
            others = [card for card in others if card not in own and card not in needed]
        for chosen in combinations(others, self.extra - len(needed)):
            brought = needed.union(chosen)
            lower = self.carrying.lowering(own.union(brought))
            deal = renamed((situation, frozenset(brought)), lower)
            if deal in self.asked_as:
                deal = self.asked_as[deal]
                lower = self.by_place(lower, cards_in(deal))
            plays = self.plays[deal]
            if borrowed := {lower[card] for card in brought if card.number >= deck}:
                plays = without(plays, borrowed)
            yield plays, {low: card for card, low in lower.items()}

    def by_place(self, cards: Collection[Card], others: Collection[Card]) -> Relabelling:
        """Return the map that takes each card to the other with the same place."""
        return dict(zip(self.carrying.rising(cards), self.carrying.rising(others), strict=True))

    def plays_of(self, situation: Value, deck: int) -> Plays:
        """Return all the plays of a situation in a deck."""
        if not self.extra and (situation, frozenset()) in self.plays:
            return self.plays[situation, frozenset()]
        merged: Plays = {}
        for plays, raising in self.deals_of(situation, deck):
            for move, views in relabelled_plays(plays, raising).items():
                known = merged.setdefault(move, {})
                for sight, right in views.items():
                    known[sight] = tuple(dict.fromkeys(known.get(sight, ()) + right))
        return merged

    def lines(self) -> Iterator[Line]:
        """Give the situation and each line of play of each deal that was asked about."""
        for (situation, _), plays in self.plays.items():
            yield (situation,)
            yield from lines_of(situation, plays)

    def count_situations(self, deck: int) -> int:
        """Count the situations in a deck of this size."""
        card_sets = Counter(frozenset(cards_in(template)) for template in self.situations)
        return sum(
            templates * self.carrying.count_like(cards, deck)
            for cards, templates in card_sets.items()
        )

    def smallest_deck(self) -> int:
        """Return the size of the smallest deck that has a situation."""
        return min(self.carrying.smallest_deck_with(cards_in(each)) for each in self.situations)

    def brings_in_cards(self, *rules: str) -> bool:
        """Whether one of these rules ever gives a card that was not among its arguments."""
        return self.extra > 0 and any(
            RULES[len(line) - 1] in rules and not cards_in(line[-1]) <= cards_in(line[:-1])
            for line in self.lines()
        )

    def shrinks(self) -> bool:
        """Whether a strategy for one deck is sure to serve every smaller deck."""
        return not self.brings_in_cards("moves", "answers")

    # Asking the rules.

    def asking(self, cards: Collection[Card], backwards: bool = False) -> Asking:
        """Give the rules new stand-ins for these cards."""
        return Asking(self.rules, cards, next(self.serials), backwards)

    def require_kept(self, asking: Asking) -> None:
        """See that the templates keep all that the rules looked at."""
        if not self.in_order and not asking.noticed.isdisjoint(("order", "rank")):
            raise LooksCloserError
        if self.suits < self.rules.suits and asking.noticed - {"order"}:
            raise LooksCloserError

    @property
    def shares_askings(self) -> bool:
        """Whether one asking may stand for several templates."""
        return self.in_order and self.suits > 1 and not self.extra

    def card_sets(self, size: int) -> list[frozenset[Card]]:
        """List the templates of the sets of so many cards, unless they are too many."""
        what = f"ways to share {size} cards among {self.suits} suits"
        at_most(self.carrying.count_templates(size), MOST_DEALS, what)
        return list(self.carrying.card_sets(size))

    def ask_for_situations(self) -> list[Value]:
        """Ask for the situations of each template of a drawn set, and return their templates."""
        draws = self.card_sets(self.hand)
        first_draws = dict.fromkeys([draws[0], draws[len(draws) // 2], draws[-1]])
        earlier = EarlierAskings(self.carrying)
        asked = {drawn: self.situations_of(drawn, earlier) for drawn in first_draws}
        self.refuse_a_giant(asked, draws)
        templates: set[Value] = set()
        for done, drawn in enumerate(draws):
            self.tick("asking the rules for the situations", done, len(draws))
            same = earlier.like(drawn) if self.shares_askings else None
            if same is not None:
                given = renamed(frozenset(asked[same]), self.by_place(same, drawn))
            elif (given := asked.get(drawn)) is None:
                given = asked[drawn] = self.situations_of(drawn, earlier)
            templates.update(map(self.carrying.template_of, given))
            stop_past(len(templates), MOST_DEALS, "templates of situations")
        if not templates:
            raise NoGameError(
                f"{about_call(self.rules, 'situations', ())} gives none from {self.hand} cards. "
                "If `hand` is too small, set it to the most cards that one situation holds"
            )
        return in_order(templates)

    def situations_of(self, drawn: frozenset[Card], earlier: EarlierAskings) -> set[Value]:
        """Ask for the situations of one drawn set, and make the first check on them."""
        asking = self.asking(drawn)
        listed = asking.situations()
        self.require_kept(asking)
        earlier.add(asking, drawn)
        self.count_asked(len(listed))
        given = set(listed)
        if len(given) < len(listed):
            [(twice, _)] = Counter(listed).most_common(1)
            raise self.mistake((twice,), f"lists {brief(twice)} twice")
        lines = {(situation,) for situation in given}
        backwards = {(situation,) for situation in self.asking(drawn, backwards=True).situations()}
        self.require_same(lines, backwards, "in the opposite order")
        for relabelling in () if self.in_order else generators(drawn):
            self.require_same(lines, {renamed(line, relabelling) for line in lines}, "relabelled")
        return given

    def refuse_a_giant(
        self, situations_of: dict[frozenset[Card], set[Value]], draws: list[frozenset[Card]]
    ) -> None:
        """Estimate the work for all the drawn sets from a few, and from the first move in each."""
        sizes = []
        for drawn, situations in situations_of.items():
            whole = [situation for situation in situations if cards_in(situation) == drawn]
            if not whole or self.extra:
                return
            asking = self.asking(drawn)
            first_move = asking.plays(min(whole, key=brief), most=1)
            in_a_move = sum(values_in(views) for _, views in first_move)
            self.require_kept(asking)
            askings = len(draws)
            if self.shares_askings:
                earlier = EarlierAskings(self.carrying)
                askings = len({earlier.view_in(asking, each) for each in draws})
            sizes.append(askings * len(whole) * asking.moves_given * in_a_move)
        at_most(min(sizes), MOST_ASKED, "moves, sights and answers in the templates")

    def deals(self, others: int) -> list[Deal]:
        """List the templates of the situations together with so many other cards."""
        if not others:
            return [(situation, frozenset()) for situation in self.situations]
        on_cards = defaultdict(list)
        for situation in self.situations:
            on_cards[frozenset(cards_in(situation))].append(situation)
        deals: list[Deal] = []
        for size in sorted(set(map(len, on_cards))):
            for cards in self.card_sets(size + others):
                for brought in combinations(sorted(cards, key=number_of), others):
                    lower = self.carrying.lowering(cards.difference(brought))
                    raising = {low: card for card, low in lower.items()}
                    for situation in on_cards.get(frozenset(raising), ()):
                        deals.append((renamed(situation, raising), frozenset(brought)))
                    stop_past(len(deals), MOST_DEALS, "templates of situations with other cards")
        return deals

    def ask_about(self, deals: list[Deal]) -> Iterator[tuple[Deal, Plays]]:
        """Ask for the plays of each deal, and again with its cards in the opposite order."""
        earlier = EarlierAskings(self.carrying)
        for done, deal in enumerate(deals):
            self.tick("asking the rules about the templates", done, len(deals))
            if self.shares_askings and (same := earlier.like(deal)):
                self.asked_as[deal] = same
                continue
            situation, _ = deal
            asking = self.asking(cards_in(deal))
            plays = {}
            for move, views in asking.plays(situation):
                self.require_kept(asking)
                plays[move] = views
                self.count_asked(values_in(views))
            self.require_kept(asking)
            if self.shares_askings:
                earlier.add(asking, deal)
            self.has_integers |= asking.has_integers
            backwards = dict(self.asking(cards_in(deal), backwards=True).plays(situation))
            self.require_same_plays(situation, plays, backwards, "in the opposite order")
            yield deal, plays

    def count_asked(self, values: int) -> None:
        """Keep count, since the estimate may have missed the heavy templates."""
        self.values_asked += values
        stop_past(self.values_asked, MOST_ASKED, "moves, sights and answers in the templates")

    # The checks.

    def require_suits_alike(self) -> None:
        """Make the first check on the plays."""
        for done, (deal, plays) in enumerate(self.plays.items()):
            self.tick("relabelling the templates", done, len(self.plays))
            for relabelling in generators(cards_in(deal)):
                image = renamed(deal, relabelling)
                expected = relabelled_plays(plays, relabelling)
                self.require_same_plays(image[0], self.plays[image], expected, "relabelled")

    def require_enough_extra(self) -> None:
        """Make the second check."""
        for (situation, brought), plays in self.ask_about(self.deals(self.extra + 1)):
            given = set(lines_of(situation, plays))
            if greedy := [line for line in given if brought <= cards_in(line)]:
                raise self.mistake(
                    first_of(greedy),
                    f"brings in more than {self.extra} of the other cards, so `extra` is too "
                    "small. If a play can bring in any number, state the rules as a plain synth.Game",
                )
            for unused in sorted(brought, key=number_of):
                deal = (situation, brought - {unused})
                lower = self.carrying.lowering(cards_in(deal))
                raising = {low: card for card, low in lower.items()}
                expected = relabelled_plays(self.plays[renamed(deal, lower)], raising)
                kept = {line for line in given if unused not in cards_in(line)}
                if differing := kept.symmetric_difference(lines_of(situation, expected)):
                    line = first_of(differing)
                    raise self.mistake(
                        line,
                        f"gives {brief(line[-1])} or not, as self.cards holds more or fewer cards "
                        "that the play does not use. Either `extra` is too small, or the rules "
                        "depend on the size of the deck, and must be stated as a plain synth.Game",
                    )

    def require_enough_hand(self) -> None:
        """Refuse rules that, from a card or two more, deal larger hands beside the largest so far."""
        largest = max(len(cards_in(situation)) for situation in self.situations)
        for size in (self.hand + 1, self.hand + 2):
            draws = list(islice(self.carrying.card_sets(size), PROBED_SITUATIONS // 100))
            sizes: set[int] = set()
            for drawn in draws:
                asking = self.asking(drawn)
                try:
                    situations = asking.rules_with_cards(True).situations()
                    for situation in islice(situations, PROBED_SITUATIONS // len(draws)):
                        sizes.add(len(cards_in(asking.value_of(situation))))
                except Exception:
                    pass  # The rules may count on getting just `hand` cards.
                self.tick("asking the rules for larger hands", 0, 0)
            if largest in sizes and max(sizes) > self.hand:
                raise SynthError(
                    f"{about_call(self.rules, 'situations', ())} also deals {max(sizes)} cards, if "
                    f"it has them, so `hand` = {self.hand} is too small. Set it to the most cards "
                    "that one situation holds"
                )

    def require_same_plays(self, situation: Value, given: Plays, other: Plays, how: str) -> None:
        """See that two askings agree, whatever the order of their answers."""
        if given != other:
            self.require_same(set(lines_of(situation, given)), set(lines_of(situation, other)), how)

    def require_same(self, given: set[Line], other: set[Line], how: str) -> None:
        """See that the rules give the same lines when their cards come in another way."""
        if given != other:
            line = first_of(given ^ other)
            gives, but = ("gives", "not") if line in given else ("does not give", "it does")
            complaint = f"{gives} {brief(line[-1])}, but {but} when the cards are {how}."
            raise self.mistake(line, f"{complaint} {TELLS_CARDS_APART}")

    def mistake(self, line: Line, complaint: str) -> SynthError:
        """Blame the rule that gave the end of a line."""
        return SynthError(f"{about_line(self.rules, line)} {complaint}")


def first_of(lines: Collection[Line]) -> Line:
    """Choose one of the shortest lines, and the same one in every run."""
    return min(lines, key=lambda line: (len(line), brief(line)))


def lines_of(situation: Value, plays: Plays) -> Iterator[Line]:
    """Give each move, each sight of a move and each answer to a sight."""
    for move, views in plays.items():
        yield (situation, move)
        for sight, right in views.items():
            yield (situation, move, sight)
            for answer in right:
                yield (situation, move, sight, answer)


def values_in(views: dict[Value, tuple[Value, ...]]) -> int:
    """Count a move together with its sights and their answers."""
    return 1 + len(views) + sum(map(len, views.values()))


def relabelled_plays(plays: Plays, new_name: Relabelling) -> Plays:
    """Replace each card in some plays."""
    return {
        renamed(move, new_name): {
            renamed(sight, new_name): renamed(right, new_name) for sight, right in views.items()
        }
        for move, views in plays.items()
    }


def without(plays: Plays, cards: set[Card]) -> Plays:
    """Drop each move, sight and answer that holds one of these cards."""

    def is_kept(value: Value) -> bool:
        """Whether it holds none of them."""
        return cards.isdisjoint(cards_in(value))

    return {
        move: {
            sight: tuple(filter(is_kept, right)) for sight, right in views.items() if is_kept(sight)
        }
        for move, views in plays.items()
        if is_kept(move)
    }
