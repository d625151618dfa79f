"""The crib of a hiding rule: all that two people need to perform it.

`rule_arithmetic.py` defines candidates, digits and the number that is passed. The crib calls the
digits of the steps d1, d2, and so on. It calls the rank of an audience's pick the pick's number,
since to a performer a rank is an ace or a king.
"""

from collections.abc import Iterator
from math import factorial

from synth.model.hiding_rules.arithmetic import RuleArithmetic
from synth.model.hiding_rules.words import (
    HOW_TO_READ,
    as_heights,
    digit_names,
    digit_weights,
    has_formula,
    is_berlekamps,
)
from synth.model.orders import count_orders, order_at
from synth.model.strategy import Spell
from synth.model.trick_words import what_happens
from synth.rules.hands import Situation
from synth.rules.trick import Trick
from synth.strategies import wording
from synth.strategies.construction import Crib, CribTable
from synth.strategies.wording import join
from synth.words import plural

MOST_ORDERS_BESIDE_A_FORMULA = factorial(wording.MOST_CARDS_IN_ORDER_TABLE)
MOST_ORDERS_LISTED = 120


def crib(rule: RuleArithmetic, spell: Spell, example: list[str]) -> Crib:
    trick = rule.trick
    return Crib(
        trick=[what_happens(trick)],
        words=[
            wording.value_words(trick.deck, spell),
            wording.DIVIDING,
            *words_for_hiding(rule),
            *_words_for_orders(trick),
            *wording.turn_words(trick.rotations, trick.places),
        ],
        assistant=list(_assistants_steps(rule)),
        magician=list(_magicians_steps(rule)),
        tables=[
            *gap_tables(rule),
            *_order_tables(trick),
            *wording.value_tables(trick.deck, spell),
        ],
        example=example,
    )


# Words and tables.


def _goes_by_gaps(rule: RuleArithmetic) -> bool:
    return rule.text.family == "gaps" and len(set(rule.text.places)) > 1


def _steps_with_sizes(rule: RuleArithmetic) -> list[tuple[list[int], int]]:
    """Return each step's places, with the number of cards from which it hides one."""
    return [(places, rule.trick.hand - done) for done, places in enumerate(rule.steps)]


def words_for_hiding(rule: RuleArithmetic) -> Iterator[str]:
    if rule.text.family == "picked":
        yield (
            "List all the cards of the deck that are not shown, lowest first. A card's position is "
            "where it stands in that list, from 0: its value, less the number of shown cards below it."
        )
        if rule.trick.hidden > 1:
            yield (
                "C(p, k) is the number of ways to choose k things from p. So C(p, 1) is p, C(p, 2) "
                "is p * (p - 1) / 2, and C(p, k) is 0 if p is less than k."
            )
        return
    yield wording.PLACES
    if _goes_by_gaps(rule):
        yield (
            "The gap after a place is the next value in the sorted hand, less the value at that "
            f"place. After the last place, it is the lowest value plus {rule.trick.deck}, less the "
            "highest. Among equal gaps, take the first."
        )
    yield (
        "The candidates of some cards are the cards that could just have been hidden, leaving "
        "those. They are counted from 0, lowest first."
    )
    for places, size in _steps_with_sizes(rule):
        if is_berlekamps(rule, places, size):
            yield (
                f"To list the candidates of {plural(size - 1, 'card')}, add up the values, and see "
                f"how far that is short of a multiple of {size}: from 0 to {size - 1}. Go through all "
                "the deck's other cards, lowest first, even those already hidden or found. Skip that "
                f"many and take the next; then skip {size - 1} and take the next, again and again."
            )
        else:
            yield (
                f"To list the candidates of {plural(size - 1, 'card')}, try each other card of the "
                f"deck with them, lowest first. Keep it if the assistant's step for hiding one of "
                f"{size} cards would hide that very card."
            )


def _words_for_orders(trick: Trick) -> Iterator[str]:
    if trick.layout in HOW_TO_READ:
        yield HOW_TO_READ[trick.layout]
    if has_formula(trick):
        yield from wording.order_words(trick.places)
    else:
        yield (
            "An order is a way to lay out the cards, as it is read. Write 1 for the lowest shown "
            "card, 2 for the next, and so on. The orders are listed as in a dictionary, and numbered "
            "from 0."
        )


def gap_tables(rule: RuleArithmetic) -> Iterator[CribTable]:
    if not _goes_by_gaps(rule):
        return
    size = rule.trick.hand
    for widest in range(size):
        places = rule.text.places[widest * size : (widest + 1) * size]
        entries = [f"{narrowest}: hide place {place}" for narrowest, place in enumerate(places, 1)]
        yield CribTable(f"Widest gap after place {widest + 1}, narrowest after place", entries)


def _order_tables(trick: Trick) -> Iterator[CribTable]:
    """Yield the table of orders, unless there is a formula and the table would be long."""
    turnings = trick.rotations**trick.places
    count = count_orders(trick, (1,) * trick.shown) // turnings
    if not trick.shown or (has_formula(trick) and count > MOST_ORDERS_BESIDE_A_FORMULA):
        return
    entries = []
    for number in range(min(count, MOST_ORDERS_LISTED)):
        order = order_at(trick, range(trick.shown), number * turnings)
        entries.append(f"{number} = {as_heights([face for face, _ in order])}")
    if count > MOST_ORDERS_LISTED:
        entries.append(f"and so on to {count - 1}")
    yield CribTable("Orders, with 1 for the lowest shown card, 2 for the next", entries)


# The assistant's part.


def _assistants_steps(rule: RuleArithmetic) -> Iterator[str]:
    trick = rule.trick
    yield wording.SORT
    if rule.text.family == "picked":
        yield from _numbering_the_pick(trick.hidden)
    for step, (places, size) in enumerate(_steps_with_sizes(rule), 1):
        yield how_to_hide(rule, places, size)
        yield (
            f"List the candidates of the {plural(size - 1, 'card')} left. The card just hidden is "
            f"one of them: call its count, from 0, d{step}."
        )
    *names, last = digit_names(rule)
    terms = [f"{weight} * {name}" for weight, name in zip(digit_weights(rule), names, strict=True)]
    yield f"The number to pass to the magician is {' + '.join([*terms, last])}."
    if trick.guesses > 1:
        yield f"Divide that by {trick.guesses}, and pass the quotient instead."
    cards = "the shown and the face-down cards" if trick.places > trick.shown else "the shown cards"
    if trick.rotations == 1:
        yield f"Lay out {cards} in the order with that number."
    else:
        yield (
            f"Divide that by {trick.rotations**trick.places}. Lay out {cards} in the order whose "
            "number is the quotient, and show the remainder as the turn number."
        )


def _numbering_the_pick(hidden: int) -> Iterator[str]:
    if hidden == 1:
        yield "Hide the picked card. Its position is the pick's number."
        return
    names = [f"p{size}" for size in range(1, hidden + 1)]
    terms = [f"C({name}, {size})" for size, name in enumerate(names, 1)]
    yield f"Hide the picked cards. Call their positions {', '.join(names)}, lowest first."
    yield f"The pick's number is {' + '.join(terms)}."


def how_to_hide(rule: RuleArithmetic, places: list[int], size: int) -> str:
    cards = f"the {size} sorted cards"
    if size < rule.trick.hand:
        cards += " that are left"
    if len(set(places)) == 1:
        return f"Of {cards}, always hide the one at place {places[0]}."
    if rule.text.family == "gaps":
        return (
            f"In {cards}, find the places after which the widest gap and the narrowest gap come. "
            "The tables give the place to hide."
        )
    return (
        f"Add up the values of {cards}, and divide by {len(places)}. For the remainder "
        f"{join(', ', range(len(places)))}, hide the card at place {join(', ', places)} respectively."
    )


# The magician's part.


def _magicians_steps(rule: RuleArithmetic) -> Iterator[str]:
    trick = rule.trick
    if trick.layout in HOW_TO_READ:
        yield HOW_TO_READ[trick.layout]
    if trick.rotations == 1:
        yield "Read the number of the order. That is the number passed."
    else:
        yield (
            f"Read the number of the order, multiply it by {trick.rotations**trick.places}, and add "
            "the turn number. That is the number passed."
        )
    if trick.guesses > 1:
        yield (
            f"Multiply it by {trick.guesses}. Take each of the {trick.guesses} numbers from there "
            "upwards as the number passed, and follow the steps below to one guess for each. Skip a "
            "number that leads to no card."
        )
    yield _how_to_split(rule)
    if rule.text.family == "picked":
        yield from _finding_the_pick(trick.hidden)
    for step in range(len(rule.steps), 0, -1):
        size = trick.hand - step
        cards = f"the {plural(size, 'shown card')}"
        if size > trick.shown:
            cards = f"the {size} cards that you now know, shown or found"
        yield f"List the candidates of {cards}. Counting from 0, candidate d{step} is a hidden card."
    secret = ", and the secret" if trick.secret > 1 else ""
    yield f"Name the {plural(trick.hidden, 'card')} that you found{secret}."


def _how_to_split(rule: RuleArithmetic) -> str:
    *names, last = digit_names(rule)
    if not names:
        return f"The number passed is {last}."
    sentences = []
    dividend = "the number passed"
    for name, weight in zip(names, digit_weights(rule), strict=True):
        sentences.append(f"Divide {dividend} by {weight}: the quotient is {name}.")
        dividend = "the remainder"
    return " ".join([*sentences, f"The remainder is {last}."])


def _finding_the_pick(hidden: int) -> Iterator[str]:
    number = "the pick's number"
    for size in range(hidden, 1, -1):
        yield (
            f"Find the largest p for which C(p, {size}) is at most {number}. A hidden card has the "
            f"position p. Subtract C(p, {size})."
        )
        number = "what is left"
    yield f"A hidden card has {number} as its position."
    yield (
        "To turn a position into a value, go through the shown cards, lowest first. Whenever a "
        "card's value is at most your number so far, add 1 to your number."
    )


# The example.


def situation_for_example(trick: Trick, hand: list[int]) -> Situation:
    """Make a situation of an unsorted hand. Any pick is of its first cards."""
    pick = sorted(hand[: trick.hidden]) if trick.chooser == "audience" else []
    return Situation(tuple(sorted(hand)), tuple(pick), trick.secret // 2)


def as_dealt(trick: Trick, hand: list[int], situation: Situation, spell: Spell) -> str:
    parts = [spell(hand)]
    if situation.pick:
        parts.append(f"the pick {spell(situation.pick)}")
    if trick.secret > 1:
        parts.append(f"the secret {situation.secret}")
    return " and ".join(parts)
