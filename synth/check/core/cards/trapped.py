"""A Hall violator of a card game that is given as a list of sights.

A situation is *trapped* if each of its usable moves has a listed sight.

Theorem. Suppose that no guess helps two situations. If the trapped situations outnumber the guesses of
the listed sights, then every strategy misses at least the excess.

Proof. Each trapped situation that is served uses up one of those guesses.

A certificate lists the sights in *groups*. A group has some patterns, and the ranks of the sets of cards
on which they lie. The trapped situations are counted one by one.
"""

from collections import defaultdict
from math import comb
from typing import NamedTuple

from synth.check.core.amounts import check_size
from synth.check.core.cards.hands import DealtHands, colex_rank, sets_in_colex_order
from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.games.moves import helping_guesses
from synth.check.core.games.sizes import sizes_of
from synth.check.core.games.subjects import CardSubject
from synth.check.core.pacing import Pace
from synth.reading import Json, as_list, at_most, numbers, only, require
from synth.rules.cards.patterns import PatternGame, Places
from synth.rules.cards.tokens import cards_in
from synth.rules.game import Value
from synth.rules.values import from_json

Trap = frozenset[tuple[int, Places]]
"""A move has a listed sight if one of these groups lists the cards at those places."""


class SightGroup(NamedTuple):
    """Some sights that are listed."""

    patterns: frozenset[Value]
    listed: bytearray
    """It is 1 at the rank of each set of cards on which they lie."""


def check_trapped(subject: CardSubject, certificate: Json, context: Context) -> Claim:
    """Count both sides of the violator."""
    game = subject.patterns
    require_guesses_fix_hands(game)
    violator = only(certificate["violator"], "hands displays")
    groups = [read_group(group, subject.deck, context) for group in as_list(certificate["sights"])]
    hands = DealtHands(game, subject.deck)
    traps = [traps_of(game, look, groups) for look in range(len(game.looks))]
    if "trapped" in context.faster:
        trapped = context.faster["trapped"](hands, traps, groups)
    else:
        trapped = count_trapped(hands, traps, groups, context)
    guesses = game.guesses * sum(len(group.patterns) * group.listed.count(1) for group in groups)
    size = check_size(violator, hands=trapped, displays=guesses)
    sizes = sizes_of(subject, subject.templates.count_situations(subject.deck), context)
    sizes["is_matching"] = True
    return subject.claim("impossible", violator=size, excess=trapped - guesses, **sizes)


def require_guesses_fix_hands(game: PatternGame) -> None:
    """See that each guess shows all the cards of its situation, and helps no other on those cards."""
    complaint = "a guess can help two situations, so the sights bound nothing"
    helping = [set(helping_guesses(usable)) for usable in game.usable]
    for look, size in {(hand.look, len(hand.cards)) for hand in game.hands}:
        require(all(len(cards_in(guess)) == size for guess in helping[look]), "violator", complaint)
    looks_on = defaultdict(list)
    for hand in game.hands:
        looks_on[hand.cards].append(hand.look)
    for looks in set(map(tuple, looks_on.values())):
        guesses = [helping[look] for look in looks]
        require(sum(map(len, guesses)) == len(set().union(*guesses)), "violator", complaint)


def read_group(stated: Json, deck: int, context: Context) -> SightGroup:
    """Read some patterns with equally many cards, and the ranges [start, stop) of their sets."""
    patterns = frozenset(from_json(as_list(only(stated, "patterns sets")["patterns"]), 1))
    sizes = {len(cards_in(pattern)) for pattern in patterns}
    require(len(sizes) == 1, "violator", "the sights of a group must have equally many cards")
    sets = comb(deck, sizes.pop())
    context.require_room(sets, "a list of sets of cards")
    listed = bytearray(sets)
    done = 0
    for start, stop in map(numbers, as_list(stated["sets"])):
        require(done <= start < stop <= sets, "violator", "no sets of cards have those ranks")
        listed[start:stop] = b"\1" * (stop - start)
        done = stop
    return SightGroup(patterns, listed)


def traps_of(game: PatternGame, look: int, groups: list[SightGroup]) -> set[Trap]:
    """Say how each usable move of a look could have a listed sight."""
    return {
        frozenset(
            (number, places)
            for pattern, places in map(game.part_of, views)
            for number, group in enumerate(groups)
            if pattern in group.patterns
        )
        for views in game.usable[look].values()
    }


def count_trapped(
    hands: DealtHands, traps: list[set[Trap]], groups: list[SightGroup], context: Context
) -> int:
    """Go through every situation."""
    rows = sum(comb(hands.deck, size) for size in hands.size_of.values())
    at_most(rows, 10**9, "sets of cards to go through")
    pace = Pace("counting the violator", rows, context.tick)
    trapped = 0
    for pattern, size in hands.size_of.items():
        for positions in sets_in_colex_order(size, hands.deck):
            pace.advance()
            look = hands.look_of(pattern, positions)
            trapped += look is not None and all(
                any(
                    groups[group].listed[colex_rank([positions[place] for place in places])]
                    for group, places in trap
                )
                for trap in traps[look]
            )
    return trapped
