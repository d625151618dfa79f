"""Check a procedure: play its encoder against its decoder, which is shown nothing but the sight.

A procedure is a strategy that is given as code, and not as a table. Both of its parts play a block
of cases at once. A block has a column for each case, and these rows:

    situations  the sorted hand; the audience's pick, if it picks; the secret, if there is one
    displays    the card at each place, or DOWN; then the turn at each place, if `has_turns`
    sights      the same, as the magician sees them after any heckler
    guesses     for each guess in turn, the sorted hidden cards; the secret, if there is one

A guess that names nothing is all DOWN. A situation is served if its display is legal, and one right
answer is among the guesses at every sight that the display can give.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from synth.check.core.tricks.rules import TrickRules
from synth.check.fast.hands import Array, all_hands, can_be_drawn, real_picks
from synth.check.forms import Block, Performer
from synth.errors import FaultError, SynthError
from synth.rules.hands import DOWN, Answer, Display, Situation, as_order, display_of
from synth.rules.trick import Trick
from synth.runtime.machine import in_parallel, require_memory
from synth.runtime.watch import Watch
from synth.words import listing

SAMPLES = 100_000
"""The size of a sample, for hands of up to eight cards. Larger hands get a smaller one."""
SAMPLE_BLOCK = 2000


@dataclass(frozen=True)
class Plan:
    """Which situations to play, and how."""

    most: int
    """Every situation is played if there are at most so many, and otherwise a sample."""
    seed: int = 0
    tally: bool = False
    """Count the situations that are not served, instead of raising a fault for the first."""
    sample: int | None = None
    """The size of a sample, if not the usual one."""
    hardest: Sequence[list[int]] = ()
    """Hands that a sample must include."""
    encode_first: bool = False
    """Encode every situation, and only then decode each distinct sight once, in a random order.

    Whatever the two parts remember, the answers then form one table, with an entry for each sight.
    Otherwise a block is decoded as soon as it is encoded, which needs far less time and memory,
    but is sound only for parts that remember nothing.
    """


class Played(NamedTuple):
    """How many situations were served, of those that were played: all of them, or a sample."""

    were_all: bool
    served: int
    situations: int


def check_plays(
    trick: Trick, encode: Performer, decode: Performer, plan: Plan, watch: Watch
) -> Played:
    """Play a procedure under any variant, and raise a FaultError for the first fault."""
    rules = TrickRules(trick.to_dict())
    expected = rules.ranked(trick.hand) * rules.rows_per_hand
    exhaustive = expected <= plan.most
    if exhaustive:
        blocks = all_situations(rules)
    else:
        expected = plan.sample or min(SAMPLES * 8 // max(trick.hand, 8), plan.most)
        blocks = _sampled_situations(rules, expected, plan)

    def play(situations: Array) -> tuple[int, int]:
        displays = encode(situations)
        guesses = [decode(sight) for sight in _sights(rules, displays)]
        return _count_served(rules, situations, displays, guesses, plan.tally)

    if plan.encode_first:
        counts = _play_in_two_rounds(rules, list(blocks), encode, decode, plan)
    else:
        counts = in_parallel(play, blocks)
    served = 0
    played = 0
    for block_served, block_played in counts:
        watch.tick("playing every hand" if exhaustive else "playing a sample", played, expected)
        served += block_served
        played += block_played
    return Played(exhaustive, served, played)


def _play_in_two_rounds(
    rules: TrickRules, blocks: list[Array], encode: Performer, decode: Performer, plan: Plan
) -> Iterator[tuple[int, int]]:
    """Encode all the blocks, then decode them all. Yield `_count_served` for each."""
    ends = np.cumsum([block.shape[1] for block in blocks])
    heckles = len(rules.heckles)
    sight_count = int(ends[-1]) * heckles
    require_memory(sight_count * (40 + 8 * rules.places), f"decoding {sight_count:,} sights")

    all_displays = encode(np.hstack(blocks))
    displays = np.split(all_displays, ends[:-1], axis=1)
    if not plan.tally:  # Do not blame a decoder for failing on an illegal display.
        for situations, laid in zip(blocks, displays, strict=True):
            legal = _well_laid(rules, situations, laid)
            legal &= _all_among(laid[: rules.places], situations[: rules.hand], unless_down=True)
            if not legal.all():
                raise _fault(rules, situations, laid, [], int(legal.argmin()))

    sights = np.hstack(_sights(rules, all_displays))
    all_guesses = _decode_each_once(sights, decode, plan.seed)
    by_heckle = np.split(all_guesses, heckles, axis=1)
    for situations, laid, end in zip(blocks, displays, ends, strict=True):
        start = end - situations.shape[1]
        guesses = [heckled[:, start:end] for heckled in by_heckle]
        yield _count_served(rules, situations, laid, guesses, plan.tally)


def _decode_each_once(sights: Array, decode: Performer, seed: int) -> Array:
    """Return the guesses at these sights. The decoder gets each distinct one once, shuffled."""
    count = sights.shape[1]
    # A hand of one card leaves the table empty, and then there is nothing to sort by.
    in_order = np.lexsort(sights) if len(sights) else np.arange(count)
    is_first = np.zeros(count, bool)
    is_first[0] = True
    for row in sights:
        sorted_row = row[in_order]
        is_first[1:] |= sorted_row[1:] != sorted_row[:-1]
    distinct = in_order[is_first]

    shuffle = np.random.default_rng(seed).permutation(len(distinct))
    shuffled_guesses = decode(sights[:, distinct[shuffle]])
    distinct_guesses = np.empty_like(shuffled_guesses)
    distinct_guesses[:, shuffle] = shuffled_guesses

    guesses = np.empty_like(distinct_guesses, shape=(len(distinct_guesses), count))
    guesses[:, in_order] = distinct_guesses[:, np.cumsum(is_first) - 1]
    return np.asarray(guesses)


# The situations to play.


def all_situations(rules: TrickRules) -> Iterator[Array]:
    """Yield every situation, in blocks, with the hands in colex order."""
    for _, block in all_hands(rules, rules.hand, rules.rows_per_hand):
        if rules.audience:
            which_hand, which_pick = real_picks(rules, block).nonzero()
            hands = block[:, which_hand]
            places = np.array(rules.picks)[which_pick].T
            block = np.vstack([hands, np.take_along_axis(hands, places, axis=0)])
        elif rules.repeats:
            block = block[:, can_be_drawn(rules, block)]
        if rules.secret > 1:
            secrets = np.tile(np.arange(rules.secret, dtype=np.int32), block.shape[1])
            block = np.vstack([np.repeat(block, rules.secret, axis=1), secrets])
        if block.size:
            yield block


def _sampled_situations(rules: TrickRules, count: int, plan: Plan) -> Iterator[Array]:
    """Yield so many random situations, in blocks. The plan's hardest hands replace the first."""
    generator = random.Random(plan.seed)
    for start in range(0, count, SAMPLE_BLOCK):
        size = min(SAMPLE_BLOCK, count - start)
        situations = [_random_situation(rules, generator) for _ in range(size)]
        if start == 0:
            situations[: len(plan.hardest)] = plan.hardest
        fits = max(rules.deck, rules.secret) < 2**62
        yield np.array(situations, np.int64 if fits else object).T


def _random_situation(rules: TrickRules, generator: random.Random) -> list[int]:
    """Draw one column of a block of situations."""
    drawn: set[int] = set()
    while len(drawn) < rules.hand:
        drawn.add(generator.randrange(rules.deck * rules.copies + rules.jokers))
    situation = sorted(min(card // rules.copies, rules.deck) for card in drawn)
    if rules.audience:
        places = sorted(generator.sample(rules.may_hide, rules.hidden))
        situation += [situation[place] for place in places]
    if rules.secret > 1:
        situation.append(generator.randrange(rules.secret))
    return situation


# What the magician sees.


def has_turns(trick: Trick) -> bool:
    """Whether a block of this trick's displays has rows for the turns."""
    return trick.face_down or trick.rotations > 1


def _sights(rules: TrickRules, displays: Block) -> list[Block]:
    """Return a block of sights for each thing that a heckler can do. The first is to do nothing."""
    if not rules.swaps or not rules.places:
        return [as_seen(rules, displays)]
    rows = np.asarray(displays)
    cards_and_turns = rows.reshape(-1, rules.places, rows.shape[1])
    heckled = [cards_and_turns[:, list(way)].reshape(rows.shape) for way in rules.heckles]
    return [as_seen(rules, laid) for laid in heckled]


def as_seen(rules: TrickRules, laid: Block) -> Block:
    """Replace each display by the lowest of those that look like it in the trick's layout.

    Otherwise the choice among them could tell the decoder more than a magician sees.
    """
    if rules.layout in ("row", "inline") or not rules.places:
        return laid
    rows = np.array(laid)
    fits = rows.dtype != object and rules.faces * rules.rotations < 2**62
    rows = rows.astype(np.int64 if fits else object)
    with_turns = len(rows) > rules.places
    # One number stands for the card and the turn at a place.
    whole = rows[: rules.places] * rules.rotations + rows[rules.places :] if with_turns else rows
    lowest = np.sort(whole, axis=0) if rules.layout == "pile" else whole
    for way in rules.group[1:]:
        other = whole[list(way)]
        is_lower = np.zeros(whole.shape[1], bool)
        for mine, theirs in zip(lowest[::-1], other[::-1], strict=True):
            is_lower = (theirs < mine) | ((theirs == mine) & is_lower)
        lowest = np.where(is_lower, other, lowest)
    if with_turns:
        return np.vstack([lowest // rules.rotations, lowest % rules.rotations])
    return lowest


# Whether the magician is right.


def _count_served(
    rules: TrickRules, situations: Array, displays: Block, guesses: list[Block], tally: bool
) -> tuple[int, int]:
    """Return how many of these situations are served, and how many there are.

    `guesses` has a block for each heckle. Without `tally`, a situation not served is a fault.
    """
    count = situations.shape[1]
    # The axes of each are the guess, its row, and the situation.
    shape = (-1, rules.hidden + (rules.secret > 1), count)
    by_heckle = [np.reshape(block, shape)[: rules.guesses] for block in guesses]
    served = np.zeros(count, bool)
    for guess in by_heckle[0]:
        right = _is_right(rules, situations, displays[: rules.places], guess)
        # Face down, several cards are out of sight. But the assistant has hidden particular ones,
        # and no heckler can change which.
        for heckled in by_heckle[1:]:
            right &= (heckled == guess).all(axis=1).any(axis=0)
        served |= right
    served &= _well_laid(rules, situations, displays)
    if not (tally or served.all()):
        raise _fault(rules, situations, displays, by_heckle, int(served.argmin()))
    return int(np.count_nonzero(served)), count


def _well_laid(rules: TrickRules, situations: Array, displays: Block) -> Array:
    """For each display, whether its turns and its number of face-down cards are legal."""
    rows = 2 * rules.places if has_turns(Trick(**rules.given)) else rules.places
    legal = np.full(situations.shape[1], len(displays) == rows)
    for turn in displays[rules.places :]:
        legal &= (turn >= 0) & (turn < rules.rotations)
    if rules.blanks and not rules.face_down:
        legal &= sum(card == DOWN for card in displays[: rules.places]) == len(rules.blanks)
    return legal


def _is_right(rules: TrickRules, situations: Array, show: Block, guess: Array) -> Array:
    """For each situation, whether the assistant could show these cards and hide those guessed."""
    hand = situations[: rules.hand]
    hide = guess[: rules.hidden]
    if rules.face_down:
        right = _all_among([*hide, *show], hand, unless_down=True) & (hide != DOWN).all(axis=0)
    elif rules.repeats:
        # Apart from any blanks these are n cards, so if they include the hand, they are the hand.
        right = _all_among(hand, [*show, *hide])
    else:
        # The same test, where no card needs to be counted.
        right = _is_among(hand[0], [*show, *hide])
        for card in hand[1:]:
            right &= _is_among(card, [*show, *hide])
    if len(rules.may_hide) < rules.hand:
        right &= _all_among(hide, hand[rules.may_hide])
    if rules.audience:
        right &= (hide == situations[rules.hand : rules.hand + rules.hidden]).all(axis=0)
    if rules.secret > 1:
        right &= guess[-1] == situations[-1]
    return np.asarray(right)


def _all_among(cards: Block, stock: Block, unless_down: bool = False) -> Array:
    """For each column, whether the stock holds all the cards, each as often as it occurs.

    With `unless_down`, any of the cards may be DOWN instead.
    """
    all_found = np.ones(len(stock[0]), bool)
    for place, card in enumerate(cards):
        taken = _occurrences(card, cards[:place]) if place else 0
        found = _occurrences(card, stock) > taken
        if unless_down:
            found |= card == DOWN
        all_found &= found
    return all_found


def _is_among(card: Array, cards: Block) -> Array:
    """For each column, whether one of the cards equals this one."""
    found = cards[0] == card
    for other in cards[1:]:
        found |= other == card
    return np.asarray(found)


def _occurrences(card: Array, cards: Block) -> Array:
    """For each column, how many of the cards equal this one."""
    count = (cards[0] == card).view(np.int8)
    for other in cards[1:]:
        count += (other == card).view(np.int8)
    return np.asarray(count)


def _fault(
    rules: TrickRules, situations: Array, displays: Block, by_heckle: list[Array], column: int
) -> FaultError:
    """Say why the situation in this column is not served."""
    hand, pick, secret = _situation_in(Trick(**rules.given), situations[:, column].tolist())
    laid = [int(row[column]) for row in displays]
    show = [None if card == DOWN else card for card in laid[: rules.places]]
    face_up = Counter(card for card in show if card is not None)
    unseen = sorted((Counter(hand) - face_up).elements())
    details: dict[str, Any] = {"hand": list(hand), "display": show}

    played = f"the hand {listing(hand)}"
    if pick:
        played += f" with the pick {listing(pick)}"
    if rules.secret > 1:
        played += f" and the secret {secret}"
    played += f" is shown as {listing(show)}"

    enough_unseen = len(unseen) >= rules.hidden if rules.face_down else len(unseen) == rules.hidden
    well_laid = _well_laid(rules, situations, displays)[column]
    if not (face_up <= Counter(hand) and enough_unseen and well_laid and by_heckle):
        return FaultError("outside", f"{played}, which the rules do not allow", **details)
    may_hide = [pick] if pick else rules.splits(hand)
    if not any(Counter(hide) <= Counter(unseen) for hide in may_hide):
        return FaultError("hide", f"{played}, which hides a card that it may not", **details)

    first, *heckled = (guesses[:, :, column].tolist() for guesses in by_heckle)
    message = f"{played}, from which the magician names {_spell_guesses(rules, first)}"
    if other := next((guesses for guesses in heckled if guesses != first), None):
        message += f", but after a heckle {_spell_guesses(rules, other)}"
    if not rules.face_down:
        message += f", when {listing(unseen)} is hidden"
        details["hide"] = unseen
    if rules.hidden == 1:
        details["named"] = first[0][0]
    return FaultError("wrong", message, **details)


def _spell_guesses(rules: TrickRules, guesses: list[list[int]]) -> str:
    """Write out the guesses at one sight."""
    spelt = []
    for guess in guesses:
        if DOWN not in guess:
            secret = f" with the secret {guess[-1]}" if rules.secret > 1 else ""
            spelt.append(listing(guess[: rules.hidden]) + secret)
    return " or ".join(spelt) or "nothing"


# From parts that play one case at a time to parts that play blocks.


def block_of(columns: Sequence[Sequence[int]]) -> Array:
    """Set these columns side by side, and fill up the shorter ones with DOWN."""
    lengths = set(map(len, columns))
    longest = max(lengths)
    if len(lengths) > 1:
        columns = [[*column, *[DOWN] * (longest - len(column))] for column in columns]
    try:
        numbers = np.fromiter(chain.from_iterable(columns), np.int64)
    except OverflowError:
        numbers = np.array(columns, object)
    return numbers.reshape(len(columns), longest).T


def _situation_in(trick: Trick, column: list[int]) -> Situation:
    """Read one column of a block of situations."""
    secret = column.pop() if trick.secret > 1 else 0
    return Situation(tuple(column[: trick.hand]), tuple(column[trick.hand :]), secret)


def one_at_a_time(
    trick: Trick,
    encode: Callable[[Situation], Display],
    guesses: Callable[[Display], Sequence[Answer]],
    watch: Watch,
) -> tuple[Performer, Performer]:
    """Make an encoder and a decoder of blocks from those of a single case."""

    def display_for(column: list[int]) -> Sequence[int]:
        watch.check_time()
        situation = _situation_in(trick, column)
        try:
            show, turns = zip(*as_order(encode(situation)), strict=True)
        except SynthError as error:
            message = f"the hand {listing(situation.hand)} fails: {error}"
            raise FaultError("overloaded", message, hand=list(situation.hand)) from None
        return show + turns if has_turns(trick) else show

    def guesses_at(column: list[int]) -> list[int]:
        watch.check_time()
        turns = column[trick.places :] or [0] * trick.places
        sight = tuple(zip(column[: trick.places], turns, strict=True))
        try:
            answers = guesses(display_of(sight, trick.rotations))
        except SynthError:
            answers = [Answer((DOWN,) * trick.hidden, DOWN)]
        named: list[int] = []
        for hide, secret in answers:
            named += [*hide, secret] if trick.secret > 1 else hide
        return named

    def encode_all(situations: Block) -> Array:
        return block_of([display_for(column) for column in situations.T.tolist()])

    def decode_all(sights: Block) -> Array:
        return block_of([guesses_at(column) for column in sights.T.tolist()])

    return encode_all, decode_all
