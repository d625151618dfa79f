"""Put a checked count or flow into words, with all its numbers. Each function gives part of a proof."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb, factorial
from typing import Any, NamedTuple

from synth.printing.markup import Section
from synth.printing.prose import math
from synth.rules.trick import Trick
from synth.words import as_integer, grouped, plural

Part = str | Section
LONGEST_NUMBER = 10**24
HALL = (
    "Any k {noun}s send a weight of k, and none of the {rooms} gets more than 1, so they reach at least "
    "k {rooms}. By Hall's marriage theorem each {noun} can then be given one of its own."
)


class Setting(NamedTuple):
    """What a proof is about: a trick, or else a card game."""

    trick: Trick | None

    @property
    def secrets(self) -> int:
        return self.trick.secret if self.trick else 1

    @property
    def audience_picks(self) -> bool:
        return self.trick is not None and self.trick.chooser == "audience"

    @property
    def noun(self) -> str:
        return "situation" if self.secrets > 1 or self.audience_picks else "hand"

    @property
    def rooms(self) -> str:
        """What each situation uses up one of."""
        is_plain = self.trick is not None and self.trick.guesses == 1 and not self.trick.swaps
        return "displays" if is_plain else "slots"


def equals(formula: str, value: int) -> str:
    """Write a formula with its value, unless that is the same text, or is too long to be of use."""
    is_bare = formula == grouped(value) or value >= LONGEST_NUMBER
    return math(formula if is_bare else f"{formula} = {grouped(value)}")


def _times(*factors: str) -> str:
    return " * ".join(factor for factor in factors if factor != "1") or "1"


def _choose(total: int, chosen: int) -> str:
    if chosen in (0, 1):
        return grouped(comb(total, chosen))
    return f"C({grouped(total)}, {chosen})"


# Every shown set has one capacity.


def what_a_set_serves(setting: Setting, even: dict[str, Any]) -> str:
    """Say why a strategy is an assignment to shown sets, and how many each of those can take."""
    trick, noun = setting.trick, setting.noun
    shown = even["hand"] - even["hidden"]
    sentences = []
    if noun == "situation":
        chosen = ["pick"] * setting.audience_picks + ["secret"] * (setting.secrets > 1)
        sentences.append(
            f"A situation is a hand together with the audience's {' and '.join(chosen)}."
        )
    sentences.append(f"Call the {plural(shown, 'card')} that the magician sees the shown set.")
    if trick is None:
        if len(even["places"]) < even["hand"]:
            places = " or ".join(map(str, even["places"]))
            sentences.append(
                f"The rules hide only a card at place {places}, where the lowest is at 1."
            )
        sentences.append(
            "A slot is a way to lay out a shown set, with a guess for each sight that may come of it. A "
            "guess that is right for one hand is wrong for every other, so each hand needs a slot of its own."
        )
    elif trick.swaps:
        sentences.append(
            "Its slots are some of its orders, among which no sight that the heckler can make comes more "
            f"often than the magician has guesses. Each {noun} needs a slot of its own."
        )
    else:
        orders = as_integer(even["capacity"]) // trick.guesses
        sentences.append(
            f"It can be laid out in {equals(_orders_of(trick, orders), orders)} ways that look different, "
            "which are its displays."
        )
        fixes = f"A display and the magician's answer together determine the {noun}"
        if trick.guesses > 1:
            sentences.append(f"Call a display with one of its {trick.guesses} guesses a slot.")
        one = setting.rooms.removesuffix("s")
        sentences.append(
            f"{fixes}, so a strategy is just a way to give each {noun} a {one} of its own."
        )
    return " ".join(sentences)


def _orders_of(trick: Trick, orders: int) -> str:
    """Write the number of displays of a shown set as a formula, where that has its usual form."""
    shown, places = trick.shown, trick.places
    size = places - (trick.layout in ("circle", "necklace"))
    divisor = factorial(trick.hidden) if trick.arrangement.inline else 1
    divisor *= 2 if trick.layout in ("reversible", "necklace") and size > 1 else 1
    size = 0 if trick.layout == "pile" else size
    if shown < 1 or factorial(size) * trick.rotations**places != orders * divisor:
        return grouped(orders)
    turns = f"{trick.rotations}^({places})" if trick.rotations > 1 else "1"
    return _times(f"{size}!" if size > 1 else "1", turns) + (f"/{divisor}" if divisor > 1 else "")


def _capacity(setting: Setting, even: dict[str, Any], bound: str) -> str:
    """Say where a capacity comes from, unless the displays have been counted."""
    capacity = plural(as_integer(even["capacity"]), "slot")
    if setting.trick is None:
        return f"Going through the rules on one hand shows that each shown set has {bound} {capacity}. "
    if setting.trick.swaps:
        return f"Each shown set has {bound} {capacity}: the certificate has the evidence for that. "
    return ""


def equal_shares(setting: Setting, even: dict[str, Any]) -> str | None:
    """Prove that a deck works, or return None if equal shares do not show it."""
    cards, capacity = as_integer(even["cards"]), as_integer(even["capacity"])
    hidden, noun = even["hidden"], setting.noun
    others = cards - even["hand"] + hidden
    options = 1 if setting.audience_picks else comb(len(even["places"]), hidden)
    load = setting.secrets * comb(others, hidden)
    if load > options * capacity:
        return None
    lies_in = equals(_times(grouped(setting.secrets), _choose(others, hidden)), load)
    users = (
        f"A shown set can come from at most {lies_in} {noun}s, since "
        f"what is hidden must be among the other {plural(others, 'card')}."
    )
    has = plural(capacity, setting.rooms.removesuffix("s"))
    if options == 1:
        return (
            f"{_capacity(setting, even, 'at least')}Each {noun} has just one shown set. {users} "
            f"That set has {has}, so each of them can be given its own."
        )
    share = f"{grouped(load)}/{options}"
    gets = (
        f"{share} = {grouped(capacity)}"
        if load == options * capacity
        else f"{share} <= {grouped(capacity)}"
    )
    ways = equals(_choose(len(even["places"]), hidden), options)
    return (
        f"{_capacity(setting, even, 'at least')}Each {noun} has {ways} shown sets, one for each choice of "
        f"what to hide. Give {math(f'1/{options}')} of the {noun} to each of them. {users} So it gets at "
        f"most {math(gets)}, and shares that equally among its {has}. "
        f"{HALL.format(noun=noun, rooms=setting.rooms)}"
    )


def crowded_run(setting: Setting, even: dict[str, Any]) -> str | None:
    """Prove that a deck fails, or return None if this count does not show it."""
    cards, capacity = as_integer(even["cards"]), as_integer(even["capacity"])
    hand, hidden, noun = even["hand"], even["hidden"], setting.noun
    places = even["places"][:hidden] if setting.audience_picks else even["places"]
    run = places[-1] - places[0] + 1
    between = cards - hand + run
    situations = setting.secrets * comb(between, run)
    sets = comb(between, run - hidden)
    if situations <= capacity * sets:
        return None
    held = held_cards(places[0] - 1, hand - places[-1])
    counted = equals(_times(grouped(setting.secrets), _choose(between, run)), situations)
    rooms = equals(_times(grouped(capacity), _choose(between, run - hidden)), capacity * sets)
    shown_sets = equals(_choose(between, run - hidden), sets)
    if held:
        picking = (
            ", and in which the audience picks the lowest that it may" * setting.audience_picks
        )
        taken = (
            f"Take the {noun}s that hold {held} of the deck{picking}. "
            f"{'That card is' if hand - run == 1 else 'Those cards are'} always shown, because of "
            f"where in the hand {'it lies' if hand - run == 1 else 'they lie'}. "
            f"The rest of such a hand is {run} of the other {grouped(between)} cards, so there are "
            f"{counted} such {noun}s."
        )
        if run == hidden:
            return (
                f"{_capacity(setting, even, 'at most')}{taken} They all have the same shown set, which has "
                f"only {plural(capacity, setting.rooms.removesuffix('s'))}. That is too few."
            )
        taken += f" Their shown sets have {run - hidden} of those {grouped(between)} cards, and so number"
    else:
        taken = f"There are {counted} {noun}s, and the shown sets number"
    ratio = _times(grouped(setting.secrets), _choose(between - run + hidden, hidden))
    divisor = comb(run, hidden)
    ratio += f"/{divisor}" if divisor > 1 else ""
    return (
        f"{_capacity(setting, even, 'at most')}{taken} {shown_sets}. "
        f"These have {rooms} {setting.rooms} between them. That is too few: the ratio of {noun}s to "
        f"shown sets is {math(f'{ratio} > {grouped(capacity)}')}."
    )


def held_cards(lowest: int, highest: int) -> str:
    ends = (("lowest", lowest), ("highest", highest))
    return " and ".join(
        f"the {end} card" if count == 1 else f"the {count} {end} cards"
        for end, count in ends
        if count
    )


# A trick with equal cards has several orbits.


def _shape(shape: Sequence[int], size: int) -> str:
    """Write a set of cards with a letter for each face, and J for a joker."""
    letters = "".join(
        letter * count for letter, count in zip("abcdefghiklmnopqrstuvwxyz", shape, strict=False)
    )
    return letters + "J" * (size - sum(shape)) or "nothing"


def _ways_to_choose_faces(shape: Sequence[int], deck: int) -> str:
    factors = []
    for count in Counter(shape).values():
        factors.append(_choose(deck, count))
        deck -= count
    return _times(*factors)


def on_orbits(trick: Trick, argument: dict[str, Any]) -> Iterator[Part]:
    """Give the orbits, and then the flow between them, or those that are overloaded."""
    setting = Setting(trick)
    noun, rooms = setting.noun, setting.rooms
    size = trick.shown if setting.audience_picks else trick.hand
    crowd = argument.get("violator", {}).get("orbits")
    jokers = ", and J is a joker" if trick.jokers else ""
    by = "their shown sets" if setting.audience_picks else "their cards"
    yield (
        f"A shown set is the cards that the magician sees, with their repeats but in no order, and its "
        f"displays are the ways to lay it out that look different. A display and the magician's answer "
        f"determine the {noun}, so each {noun} needs one of the {rooms} for itself. Group the {noun}s by "
        f"the shape of {by}, which is the pattern of repeats: aab is a pair and one other card{jokers}. "
        "Each group is an orbit, since renaming the cards takes any of its members to any other."
    )
    rows = []
    for shape, count in argument["orbits"]:
        formula = _times(grouped(trick.secret), _ways_to_choose_faces(shape, trick.deck))
        if crowd is None or shape in crowd:
            count = as_integer(count)
            rows.append(
                [
                    _shape(shape, size),
                    equals(grouped(count) if setting.audience_picks else formula, count),
                ]
            )
    yield Section("", [f"{noun}s", "number"], rows, range(1, 2))

    def is_open(shown: list[int]) -> bool:
        if crowd is None or setting.audience_picks:
            return crowd is None or shown in crowd
        return any(
            len(shown) <= len(each)
            and sum(each) - sum(shown) <= trick.hidden
            and all(map(int.__le__, shown, each))
            for each in crowd
        )

    yield "The shown sets that they can leave have these shapes."
    rows = []
    for shape, sets, capacity in argument["shown"]:
        if is_open(shape):
            sets, capacity = as_integer(sets), as_integer(capacity)
            number = equals(_ways_to_choose_faces(shape, trick.deck), sets)
            rows.append(
                [_shape(shape, trick.shown), number, grouped(capacity), grouped(sets * capacity)]
            )
    yield Section("", ["shown sets", "number", f"{rooms} of each", "in all"], rows, range(1, 4))
    if crowd is not None:
        yield too_few(argument, noun, rooms)
        return
    yield f"Send the {noun}s of each orbit to shown sets in these amounts."
    rows = [
        [_shape(shape, size), _shape(shown, trick.shown), grouped(as_integer(amount))]
        for shape, shown, amount in argument["flow"]
    ]
    yield Section("", [f"{noun}s", "to shown sets", "amount"], rows, range(2, 3))
    yield _spread_evenly(noun, rooms)


def _spread_evenly(noun: str, rooms: str) -> str:
    return (
        f"The amounts from an orbit add up to its number, and those to an orbit to at most its {rooms}. "
        f"Divide each amount equally among the pairs of a {noun} and one of the {rooms} that it can use, "
        "within those two orbits. By symmetry, the members of an orbit then all have equal shares. "
        + HALL.format(noun=noun, rooms=rooms)
    )


def too_few(argument: dict[str, Any], noun: str, rooms: str) -> str:
    hands, displays = (as_integer(argument["violator"][key]) for key in ("hands", "displays"))
    return (
        f"So {plural(hands, noun)} have only {grouped(displays)} {rooms} between them, and "
        f"{math(f'{grouped(hands)} > {grouped(displays)}')}."
    )


# Card games with suits, and those in which a guess helps several situations.


def on_card_orbits(argument: dict[str, Any]) -> Iterator[Part]:
    yield (
        "The rules treat the cards of a suit alike, so the situations fall into orbits. Each is named "
        "here by its member with the lowest cards. A slot is a way to lay out some cards, with a guess "
        "for each sight that may come of it, and each situation needs a slot of its own."
    )
    rows = []
    for name, times, draws, count in argument["card_orbits"]:
        formula = _times(str(times), *(_choose(as_integer(held), drawn) for held, drawn in draws))
        rows.append([name, equals(formula, as_integer(count))])
    yield Section("", ["situations like", "number"], rows, range(1, 2))
    if "violator" in argument:
        yield "Their moves give only these kinds of sights."
        rows = [[name, grouped(as_integer(slots))] for name, slots in argument["slots"]]
        yield Section("", ["sights like", "slots, at most"], rows, range(1, 2))
        yield too_few(argument, "situation", "slots")
        return
    yield "Send the situations of each orbit to the slots of their moves in these amounts."
    rows = [
        [name, move, sight, grouped(as_integer(amount)), grouped(as_integer(slots))]
        for name, move, sight, amount, slots in argument["flow"]
    ]
    heads = ["situations like", "move", "to sights like", "amount", "slots of those"]
    yield Section("", heads, rows, range(3, 5))
    yield _spread_evenly("situation", "slots")


def by_guesses(argument: dict[str, Any]) -> Iterator[Part]:
    """Count the right guesses that some situations need, and those that the sights can give."""
    hands, needs, supply = (
        as_integer(argument["violator"][key]) for key in ("hands", "needs", "displays")
    )
    held = held_cards(*argument["held"])
    drawn = argument["drawn"]
    count = equals(_choose(as_integer(drawn[0]), drawn[1]), hands) if drawn else grouped(hands)
    which = (
        f"the {count} situations that hold {held} of the deck"
        if held
        else f"these {count} situations"
    )
    if hands == as_integer(argument["hands"]):
        which = f"all {count} situations"
    each = (
        f"Each move has at least {plural(needs // hands, 'sight')}, so"
        if needs % hands == 0
        else "So"
    )
    yield (
        f"Take {which}. Each makes a move, and every sight of that move must get an answer that is right "
        f"for it. {each} they need {grouped(needs)} right answers in all. One answer to a sight can be "
        "right in only so many of them:"
    )
    rows = [
        [grouped(as_integer(sights)), grouped(as_integer(price)), grouped(argument["guesses"])]
        for price, sights in argument["prices"]
    ]
    yield Section("", ["sights", "situations for one answer", "answers to each"], rows, range(3))
    yield (
        f"Multiplying along the rows, the sights can give at most {grouped(supply)} right answers, and "
        f"{math(f'{grouped(needs)} > {grouped(supply)}')}."
    )
