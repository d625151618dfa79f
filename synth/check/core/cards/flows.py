"""Decide a card game at any deck size, by a flow between orbits.

The magician gets a *sight* of each move. A *guess* is a sight with an answer, and it *helps* a
situation if it is right for one of its *usable* moves, whose sights all have a right answer.

The *reach* of a usable move is the set of its sights. This proof is for games in which no sight or
answer brings in a card, and all the sights of a reach show the same cards. Join two sights if some
reach holds both. The sets that this makes are the *blocks*, and each lies on one set of cards. An
orbit of blocks is a *kind*. A *packing* of a block is a list of its reaches in which no sight occurs
more often than the magician has guesses. Each place in that list is a *slot*.

Theorem. Give every block of a kind a copy of one packing. Say that a move *opens* an orbit of reaches
if its situation has a move for each reach of that orbit in the move's own block. Let each orbit of
situations send as much as it has situations, to orbits of reaches that its moves open. If none of
those gets more than it has slots, there is a strategy.

Proof. Spread each amount evenly over the situations, and then over the blocks in which they open that
orbit. By symmetry, all blocks of the kind get the same. Each has equally many slots of that orbit, and
a sender can use them all, however the packing was laid on the block. So spread the amount over those
slots, and none gets more than 1. A fractional matching of a bipartite graph rounds to a whole one, so
each situation gets a slot of its own. It makes the move for that slot, and each sight of the move
spends one guess on it.

Theorem. Suppose that no guess helps two situations. Take some situations, the *crowd*, and all the
blocks in which they have a move. If the crowd outnumbers the slots in the largest packings of those
blocks, there is no strategy.

Proof. A sight can then serve only as many situations as it has guesses. So the reaches of the moves
that a strategy makes within one block are a packing.

A tree of cases, as in `cases`, bounds the largest packing. A certificate states the two numbers under
`violator`: the size of the crowd as `hands`, and the bound on its slots as `displays`.
"""

from collections import Counter, defaultdict
from itertools import chain

from synth.check.core.amounts import check_amounts, check_size
from synth.check.core.cards.arguments import one_capacity_of, size_of_hands
from synth.check.core.cards.orbits import SmallPack
from synth.check.core.cases import PackingProblem, check_tree
from synth.check.core.claims import MOST_PRINTED, Claim
from synth.check.core.context import Context
from synth.check.core.games.moves import helping_guesses
from synth.check.core.games.subjects import CardSubject
from synth.reading import Json, Tick, as_list, number, numbers, only, require
from synth.rules.cards.relabellings import Orbits, templates_in_orbit
from synth.rules.cards.tokens import Card, cards_in, renamed
from synth.rules.game import Value
from synth.rules.notation import in_order, text_of
from synth.rules.orbits import orbit_of
from synth.rules.values import from_json

Sights = frozenset[Value]
"""A reach or a block."""


class Blocks:
    """The templates of the reaches and the blocks of a card game."""

    def __init__(self, pack: SmallPack) -> None:
        """Find them from one situation of each orbit."""
        applies = not pack.game.brings_in_cards("sights", "answers")
        require(applies, "claim", "a flow between orbits says nothing about this game")
        self.pack = pack
        self.usable = {situation: pack.usable(situation) for situation in pack.firsts}
        self.reaches = Orbits(pack.carrying)
        self.templates: dict[Sights, Sights] = {}
        self.opened: dict[Value, dict[Value, int]] = {}
        for moves in self.usable.values():
            for sights in moves.values():
                self.reaches.add(self.template(frozenset(sights)))

        self.reaches_with: dict[Value, list[Sights]] = defaultdict(list)
        for reach in self.reaches.orbit_of:
            for sight in reach:
                self.reaches_with[sight].append(reach)
        self.kinds = Orbits(pack.carrying)
        self.block_of: dict[Value, Sights] = {}
        for sight in self.reaches_with:
            if sight not in self.block_of:
                block = self.sights_joined_to(sight)
                self.block_of |= dict.fromkeys(block, block)
                self.kinds.add(block)

    def template(self, reach: Sights) -> Sights:
        """Return the template of a reach, whose sights must all show the same cards."""
        if reach not in self.templates:
            card_sets = {frozenset(cards_in(sight)) for sight in reach}
            require(len(card_sets) == 1, "claim", "the sights of a move show different cards")
            self.templates[reach] = self.pack.carrying.template_of(reach)
        return self.templates[reach]

    def sights_joined_to(self, first: Value) -> Sights:
        """Find the block of a sight."""
        return frozenset(orbit_of(first, lambda sight: chain(*self.reaches_with[sight])))

    def block_with(self, reach: Sights) -> Sights:
        """Return the block in which this template of a reach lies."""
        return self.block_of[next(iter(reach))]

    def reaches_in(self, block: Sights) -> set[Sights]:
        """Gather the reaches that lie in a block."""
        return {reach for sight in block for reach in self.reaches_with[sight]}

    def offers(self, situation: Value, deck: int) -> dict[Value, Sights]:
        """Return the usable moves of a situation for which the deck has cards, with their reaches."""
        if situation not in self.usable:
            self.usable[situation] = self.pack.usable(situation)
        return {
            move: frozenset(sights)
            for move, sights in self.usable[situation].items()
            if self.pack.fits((situation, move), deck)
        }

    def opened_by(self, situation: Value, deck: int) -> dict[Value, int]:
        """Return each move of a situation that opens an orbit of reaches, with that orbit."""
        sibling_moves: dict[tuple[frozenset[Card], Sights, int], dict[Value, Sights]] = {}
        for move, reach in self.offers(situation, deck).items():
            template = self.template(reach)
            orbit = self.reaches.orbit_of[template]
            where = (frozenset(cards_in(reach)), self.block_with(template), orbit)
            sibling_moves.setdefault(where, {})[move] = template
        opened: dict[Value, int] = {}
        for (_, block, orbit), moves in sibling_moves.items():
            wanted = {
                each for each in self.reaches_in(block) if self.reaches.orbit_of[each] == orbit
            }
            if wanted == set(moves.values()):
                opened |= dict.fromkeys(moves, orbit)
        return opened

    def kinds_used_by(self, orbits: set[int], deck: int) -> set[int]:
        """Gather the kinds of the blocks in which some orbits of situations have moves."""
        firsts = [self.pack.firsts[orbit] for orbit in orbits]
        reaches = {
            self.template(reach) for each in firsts for reach in self.offers(each, deck).values()
        }
        return {self.kinds.orbit_of[self.block_with(reach)] for reach in reaches}

    def require_guesses_fix_situations(self) -> None:
        """See that no guess helps two situations, in any deck."""
        complaint = "a guess can help two situations, so the blocks bound nothing"
        helped: dict[Value, Value] = {}
        for first in self.pack.firsts:
            for guess in helping_guesses(self.usable[first]):
                cards = cards_in(guess)
                # Otherwise a card of the situation could be changed, and the guess would still help.
                require(cards_in(first) <= cards, "violator", complaint)
                pair = renamed((guess, first), self.pack.carrying.lowering(cards))
                if pair not in helped.items():
                    for image, situation in templates_in_orbit(pair):
                        is_alone = helped.setdefault(image, situation) == situation
                        require(is_alone, "violator", complaint)


class Capacities:
    """How many situations the blocks of one deck can serve: at least, and at most."""

    def __init__(self, blocks: Blocks, deck: int, stated: Json, tick: Tick) -> None:
        """Check the packings and the trees that a certificate states, at most one for each kind."""
        self.blocks = blocks
        self.deck = deck
        self.slots: Counter[int] = Counter()  # For each orbit of reaches.
        self.most: dict[int, int] = {}  # For each kind, what all its blocks can serve together.
        self.kinds_stated: set[int] = set()
        guesses = blocks.pack.game.guesses
        for kind, (block, *_) in enumerate(blocks.kinds.templates):
            if len(block) == 1:  # A single sight serves one situation with each guess.
                self.most[kind] = guesses * blocks.kinds.size(kind, deck)
                self.slots[blocks.reaches.orbit_of[block]] = self.most[kind]
                self.kinds_stated.add(kind)
        for entry in as_list(stated):
            self.take_in(only(entry, "sights packing tree"), tick)

    def take_in(self, entry: Json, tick: Tick) -> None:
        """Check what is stated about one block. Its list of sights numbers them as points."""
        blocks = self.blocks
        sights = [from_json(sight, blocks.pack.suits) for sight in as_list(entry["sights"])]
        block = frozenset(sights)
        kind = blocks.kinds.orbit_of.get(block)
        is_new = kind is not None and kind not in self.kinds_stated and len(block) == len(sights)
        require(is_new, "packing", "the sights are no block, or its kind needs no further packing")
        assert kind is not None
        self.kinds_stated.add(kind)
        copies = blocks.kinds.size(kind, self.deck)
        point_of = {sight: point for point, sight in enumerate(sights)}
        reach_of = {
            tuple(sorted(point_of[sight] for sight in reach)): reach
            for reach in blocks.reaches_in(block)
        }

        load: Counter[int] = Counter()
        for points in map(numbers, as_list(entry["packing"])):
            require(points in reach_of, "packing", "a packing holds what is the reach of no move")
            load.update(points)
            self.slots[blocks.reaches.orbit_of[reach_of[points]]] += copies
        fits = max(load.values(), default=0) <= blocks.pack.game.guesses
        require(fits, "packing", "a packing needs more guesses than a sight has")
        if "tree" in entry:
            problem = PackingProblem([blocks.pack.game.guesses] * len(sights), set(reach_of))
            self.most[kind] = copies * check_tree(problem, entry["tree"], tick)


def check_card_flow(subject: CardSubject, certificate: Json, context: Context) -> Claim:
    """Check a flow that serves every situation."""
    evidence = only(certificate["orbits"], "blocks flow")
    capacities = capacities_in(subject, evidence, context)
    claim = claim_with(capacities, subject, "possible")
    serves_all = amount_sent(capacities, evidence.get("flow", [])) == claim.hands
    require(serves_all, "flow", "the flow does not serve every situation")
    return claim._replace(argument=argument_of_flow(capacities, evidence.get("flow", [])))


def check_card_violator(subject: CardSubject, certificate: Json, context: Context) -> Claim:
    """Check a violator. With a flow too, each shows that the other is the best."""
    evidence = only(certificate["orbits"], "blocks flow crowd")
    capacities = capacities_in(subject, evidence, context)
    served = amount_sent(capacities, evidence.get("flow", []))
    violator = only(certificate["violator"], "hands displays")
    size = check_size(violator, **weigh_crowd(capacities, evidence["crowd"]))
    claim = claim_with(capacities, subject, "impossible")
    claim = claim._replace(violator=size, excess=size["hands"] - size["displays"])
    claim = claim._replace(
        argument=argument_of_crowd(capacities, evidence["crowd"], size["displays"])
    )
    if "served" not in certificate:
        return claim
    is_best = number(certificate["served"]) == served and served + claim.excess == claim.hands
    require(is_best, "flow", "the flow and the violator do not agree on how many can be served")
    return claim._replace(served=served)


def capacities_in(subject: CardSubject, evidence: Json, context: Context) -> Capacities:
    """Find the blocks of a card game, and check what the evidence states about them."""
    blocks = Blocks(SmallPack(subject.templates))
    return Capacities(blocks, subject.deck, evidence["blocks"], context.tick)


def claim_with(capacities: Capacities, subject: CardSubject, verdict: str) -> Claim:
    """State a claim, in which the slots count as the displays."""
    hands = subject.templates.count_situations(subject.deck)
    return subject.claim(verdict, hands=hands, displays=capacities.slots.total(), is_matching=True)


def amount_sent(capacities: Capacities, flow: Json) -> int:
    """Check that a flow keeps within the situations and the slots, and add it up."""
    blocks = capacities.blocks
    pack = blocks.pack
    opened = blocks.opened
    sent: Counter[int] = Counter()
    received: Counter[int] = Counter()
    for edge in as_list(flow):
        only(edge, "situation move amount")
        situation = pack.situation_in(edge["situation"])
        if situation not in opened:
            opened[situation] = blocks.opened_by(situation, capacities.deck)
        move = from_json(edge["move"], pack.suits)
        require(move in opened[situation], "flow", "the flow uses a move that opens no orbit")
        sent[pack.orbits.orbit_of[situation]] += number(edge["amount"])
        received[opened[situation][move]] += number(edge["amount"])
    supply = {orbit: pack.orbits.size(orbit, capacities.deck) for orbit in sent}
    check_amounts(sent, supply, received, capacities.slots)
    return sent.total()


def weigh_crowd(capacities: Capacities, crowd: Json) -> dict[str, int]:
    """Count the situations in the orbits of those listed, and the most that their blocks can serve."""
    blocks = capacities.blocks
    pack = blocks.pack
    blocks.require_guesses_fix_situations()
    orbits = {pack.orbits.orbit_of[pack.situation_in(listed)] for listed in as_list(crowd)}
    kinds = blocks.kinds_used_by(orbits, capacities.deck)
    require(kinds <= capacities.most.keys(), "tree", "a block that the violator uses has no tree")
    return {
        "hands": sum(pack.orbits.size(orbit, capacities.deck) for orbit in orbits),
        "displays": sum(capacities.most[kind] for kind in kinds),
    }


# The numbers from which these proofs are printed.


def capacity_of_all_sets(capacities: Capacities, slots: int) -> Json:
    """If the situations are the hands, and all sights show equally many cards, the sets are all alike."""
    pack = capacities.blocks.pack
    hand = 0 if pack.game.extra else size_of_hands(pack.firsts, pack.suits)
    shown = {len(cards_in(block[0])) for block in capacities.blocks.kinds.templates}
    if not hand or len(shown) != 1:
        return None
    return one_capacity_of(capacities.deck, hand, shown.pop(), list(range(1, hand + 1)), slots)


def orbits_in_words(capacities: Capacities, orbits: set[int]) -> Json:
    """Give each orbit's lowest member, its templates, the cards that it draws of each suit, and its size."""
    pack = capacities.blocks.pack
    rows = []
    for orbit in orbits:
        first = in_order(pack.orbits.templates[orbit])[0]
        suits = sorted(Counter(card.suit for card in cards_in(first)).items())
        draws = [
            [pack.carrying.cards_of_suit(suit, capacities.deck), count] for suit, count in suits
        ]
        size = pack.orbits.size(orbit, capacities.deck)
        rows.append([text_of(first), len(pack.orbits.templates[orbit]), draws, size])
    return sorted(rows)


def lowest_sight(templates: list[Sights]) -> str:
    """Name an orbit of reaches or of blocks."""
    return text_of(in_order(chain(*templates))[0])


def argument_of_flow(capacities: Capacities, flow: Json) -> Json:
    """Give the one capacity, or else a few edges."""
    blocks = capacities.blocks
    pack = blocks.pack
    can_use_all = all(
        set(capacities.slots) <= set(each.values()) for each in blocks.opened.values()
    )
    even = can_use_all and capacity_of_all_sets(capacities, capacities.slots.total())
    if even or len(flow) > MOST_PRINTED:
        return even or None
    edges = []
    for edge in flow:
        situation, move = pack.situation_in(edge["situation"]), from_json(edge["move"], pack.suits)
        orbit = blocks.opened[situation][move]
        sight = lowest_sight(blocks.reaches.templates[orbit])
        edges.append(
            [
                text_of(situation),
                text_of(move),
                sight,
                number(edge["amount"]),
                capacities.slots[orbit],
            ]
        )
    orbits = {pack.orbits.orbit_of[situation] for situation in blocks.opened}
    return {"card_orbits": orbits_in_words(capacities, orbits), "flow": edges}


def argument_of_crowd(capacities: Capacities, crowd: Json, slots: int) -> Json:
    """Give the one capacity, or else a few orbits with the sights that they can use."""
    blocks = capacities.blocks
    pack = blocks.pack
    even = capacity_of_all_sets(capacities, slots)
    if even or len(crowd) > MOST_PRINTED:
        return even
    orbits = {pack.orbits.orbit_of[pack.situation_in(listed)] for listed in crowd}
    kinds = blocks.kinds_used_by(orbits, capacities.deck)
    if len(kinds) > 2 * MOST_PRINTED:
        return None
    used = sorted(
        [lowest_sight(blocks.kinds.templates[kind]), capacities.most[kind]] for kind in kinds
    )
    return {"card_orbits": orbits_in_words(capacities, orbits), "slots": used}
