"""A hiding rule in words: in short, and step by step for one hand.

`rule_arithmetic.py` does the sums, and defines candidates, digits and the number that is passed.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import comb, prod

import numpy as np

from synth.check.core.tables.hiding_rules import rule_in_words
from synth.model.hiding_rules.arithmetic import (
    Choice,
    RuleArithmetic,
    gaps_of,
    pick_among_unshown,
    rank_of_pick,
)
from synth.model.orders import number_of, order_at
from synth.model.strategy import Spell
from synth.rules.hands import DOWN, Answer, Display, Situation, as_order, display_of
from synth.rules.trick import Trick
from synth.strategies.wording import (
    explain_arranging,
    explain_order,
    explain_sorting,
    explain_sum,
    explain_turns,
    heights_of,
    join,
    with_values,
)

MOST_CANDIDATES_LISTED = 12
HOW_TO_READ = {
    "circle": "Read the circle clockwise from its lowest card, as if it were a row.",
    "inline": "A face-down card counts as one of the row, lower than every face-up card.",
    "necklace": "Read the circle as a row, from its lowest card towards the lower neighbour.",
    "reversible": "Read the row from the end that has the lower card.",
    "pile": "Sort the pile, and read it as a row from its lowest card up.",
}


def in_short(rule: RuleArithmetic) -> str:
    """Say which cards are hidden, in the words that a file stores and a checker compares."""
    return rule_in_words(rule.text.family, rule.steps, rule.trick.hand)


# What the working and the crib share.


def is_berlekamps(rule: RuleArithmetic, places: list[int], size: int) -> bool:
    """Whether a step from `size` cards is Berlekamp's, whose candidates are quick to list."""
    return rule.text.family == "sum" and places == list(range(1, size + 1))


def has_formula(trick: Trick) -> bool:
    """Whether the number of an order can be worked out from weights, with no list of orders."""
    # A single face-down card in the row can be counted as its lowest card. Two would look alike.
    has_one_face_down = trick.places - trick.shown == 1
    return trick.layout in ("row", "circle") or has_one_face_down


def digit_names(rule: RuleArithmetic) -> list[str]:
    """Name the digits of the number to pass, the weightiest first."""
    names = [f"d{step}" for step in range(1, len(rule.steps) + 1)]
    if rule.text.family == "picked":
        names = ["the pick's number"]
    if rule.trick.secret > 1:
        names.append("the secret")
    return names


def digit_weights(rule: RuleArithmetic) -> list[int]:
    """Return what a unit of each digit is worth, except for the last digit, where it is 1."""
    radices = [step.candidates for step in rule.text.then]
    if rule.trick.secret > 1:
        radices.append(rule.trick.secret)
    return [prod(radices[start:]) for start in range(len(radices))]


# The working for one hand.


def for_assistant(rule: RuleArithmetic, situation: Situation, spell: Spell) -> Iterator[str]:
    """Yield the steps from a situation to its display."""
    trick = rule.trick
    yield explain_sorting(situation.hand, spell)
    if situation.pick:
        yield from _number_the_pick(situation, spell)
    for step, choice in enumerate(rule.choices(situation.hand), 1):
        yield why_hidden(rule, choice, spell)
        which = f"Counting from 0, {spell([choice.card])} is candidate {choice.digit}"
        yield f"{find_candidates(rule, choice, spell)} {which}, so d{step} is {choice.digit}."
    shown, number = rule.number_for(situation)
    with_secret = f", with the secret {situation.secret}," if trick.secret > 1 else ""
    yield f"The number to pass{with_secret} is {_from_digits(rule, number)}."
    signal, spare = divmod(number, trick.guesses)
    if trick.guesses > 1:
        yield (
            f"Divide by the {trick.guesses} guesses: {number} = {signal} * {trick.guesses} + {spare}, "
            f"so pass {signal} instead."
        )
    yield from _explain_laying(trick, shown, signal, spell)


def for_magician(
    rule: RuleArithmetic, display: Display, answers: Iterable[Answer], spell: Spell
) -> Iterator[str]:
    """Yield the steps from a display to each of its answers."""
    trick = rule.trick
    shown = sorted(card for card in display.show if card is not None)
    signal = number_of(trick, as_order(display))
    yield f"Sorted, the shown cards are {with_values(shown, spell)}."
    yield from _explain_reading(trick, shown, signal, spell)
    if trick.guesses > 1:
        first = signal * trick.guesses
        yield (
            f"With {trick.guesses} guesses, try the numbers from {signal} * {trick.guesses} = {first} "
            f"to {first + trick.guesses - 1}."
        )
    for hide, secret in answers:
        pick = hide if rule.text.family == "picked" else ()
        situation = Situation(tuple(sorted([*shown, *hide])), pick, secret)
        yield _split_the_number(rule, rule.number_for(situation)[1])
        if pick:
            yield from _find_the_pick(situation, spell)
        for choice in reversed(rule.choices(situation.hand)):
            which = f"Counting from 0, candidate {choice.digit} is {spell([choice.card])}."
            yield f"{find_candidates(rule, choice, spell)} {which}"
        with_secret = f", and the secret {secret}" if trick.secret > 1 else ""
        yield f"Name {spell(hide)}{with_secret}."


def _number_the_pick(situation: Situation, spell: Spell) -> Iterator[str]:
    positions = pick_among_unshown(situation)
    for card, position in zip(situation.pick, positions, strict=True):
        yield (
            f"Hide the picked {with_values([card], spell)}. With {card - position} of the shown "
            f"cards below it, its position is {card} - {card - position} = {position}."
        )
    if len(positions) > 1:
        terms = " + ".join(f"C({position}, {size})" for size, position in enumerate(positions, 1))
        amounts = [comb(position, size) for size, position in enumerate(positions, 1)]
        yield f"The pick's number is {terms}, which is {explain_sum(amounts)}."


def _find_the_pick(situation: Situation, spell: Spell) -> Iterator[str]:
    left = rank_of_pick(situation)
    positions = pick_among_unshown(situation)
    for size in range(len(positions), 0, -1):
        position = positions[size - 1]
        card = situation.pick[size - 1]
        if size > 1:
            amount = comb(position, size)
            yield (
                f"The largest p with C(p, {size}) at most {left} is {position}, for which it is "
                f"{amount}. That leaves {left} - {amount} = {left - amount}."
            )
            left -= amount
        yield (
            f"Position {position} lies above {card - position} of the shown cards, so it has the "
            f"value {position} + {card - position} = {card}. That is the card {spell([card])}."
        )


def why_hidden(rule: RuleArithmetic, choice: Choice, spell: Spell) -> str:
    hand = sorted([*choice.rest, choice.card])
    place = hand.index(choice.card) + 1
    hide = f"hide place {place} of {spell(hand)}, which is {spell([choice.card])}."
    if len(set(choice.places)) == 1:
        return f"Always {hide}"
    if rule.text.family == "sum":
        total = sum(hand)
        modulus = len(choice.places)
        return (
            f"The values add up to {explain_sum(hand)}, "
            f"and {total} mod {modulus} = {total % modulus}. So {hide}"
        )
    gaps = gaps_of(np.array(hand), rule.trick.deck)
    widest = gaps.argmax() + 1
    narrowest = gaps.argmin() + 1
    return (
        f"Round the deck the gaps are {join(', ', gaps)}: the widest follows place {widest}, "
        f"and the narrowest place {narrowest}. By the table, {hide}"
    )


def find_candidates(rule: RuleArithmetic, choice: Choice, spell: Spell) -> str:
    rest = choice.rest
    size = len(rest) + 1
    if is_berlekamps(rule, choice.places, size):
        short = -sum(rest) % size
        how = (
            f"The values of {spell(rest)} add up to {explain_sum(rest)}, which is {short} short of "
            f"a multiple of {size}. Among the deck's other cards, lowest first, skip {short}, take "
            f"the next, and go on taking one in {size}"
        )
    else:
        how = f"Try each other card with {spell(rest)}, and keep those that the rule would hide"
    candidates = choice.candidates
    if len(candidates) <= MOST_CANDIDATES_LISTED:
        listed = spell(candidates)
    elif choice.digit < MOST_CANDIDATES_LISTED:
        listed = f"{spell(candidates[:MOST_CANDIDATES_LISTED])} and so on"
    else:
        up_to_it = candidates[choice.digit - 2 : choice.digit + 1]
        listed = f"{spell(candidates[:3])} ... {spell(up_to_it)} and so on"
    return f"{how}: the candidates are {listed}."


def _digits(rule: RuleArithmetic, number: int) -> list[int]:
    digits = []
    for weight in digit_weights(rule):
        digit, number = divmod(number, weight)
        digits.append(digit)
    return [*digits, number]


def _from_digits(rule: RuleArithmetic, number: int) -> str:
    """Write the number to pass as a sum over its digits, such as `2 * 3 + 1 = 7`."""
    *digits, last = _digits(rule, number)
    if not digits:
        return str(number)
    weighted = zip(digits, digit_weights(rule), strict=True)
    terms = [f"{digit} * {weight}" for digit, weight in weighted]
    return f"{' + '.join(terms)} + {last} = {number}"


def _split_the_number(rule: RuleArithmetic, number: int) -> str:
    named = zip(digit_names(rule), _digits(rule, number), strict=True)
    digits = " and ".join(f"{name} is {digit}" for name, digit in named)
    return f"The number passed is {_from_digits(rule, number)}, so {digits}."


def _spelling_down(spell: Spell) -> Spell:
    """Return a `spell` that writes DOWN as a face-down card."""

    def spell_faces(faces: Sequence[int]) -> str:
        return spell([None if face == DOWN else face for face in faces])

    return spell_faces


def _look_up_order(faces: Sequence[int], number: int, spell: Spell) -> str:
    return (
        f"With 1 for the lowest, order {number} in the list of orders is {as_heights(faces)}: "
        f"{_spelling_down(spell)(faces)}."
    )


def as_heights(faces: Sequence[int]) -> str:
    """Write 1 for the lowest face-up card, 2 for the next, and _ for a face-down card."""
    heights = iter(heights_of([face for face in faces if face != DOWN]))
    return " ".join("_" if face == DOWN else str(next(heights)) for face in faces)


def _explain_laying(trick: Trick, shown: list[int], signal: int, spell: Spell) -> Iterator[str]:
    """Yield how the assistant finds the order and the turns that pass a number."""
    order = order_at(trick, shown, signal)
    faces = [face for face, _ in order]
    turnings = trick.rotations**trick.places
    number, turn_number = divmod(signal, turnings)
    if turnings > 1:
        yield (
            f"Divide by {turnings}: {signal} = {number} * {turnings} + {turn_number}, so the order "
            f"is {number} and the turn number {turn_number}."
        )
    if trick.layout in HOW_TO_READ:
        yield HOW_TO_READ[trick.layout]
    if has_formula(trick):
        yield explain_arranging(faces, number, _spelling_down(spell))
    else:
        yield _look_up_order(faces, number, spell)
    if turnings > 1:
        turns = explain_turns([turn for _, turn in order], trick.rotations)
        yield f"{turns} So lay {spell(*display_of(order, trick.rotations))}."


def _explain_reading(trick: Trick, shown: list[int], signal: int, spell: Spell) -> Iterator[str]:
    """Yield how the magician reads a number from the order and the turns."""
    order = order_at(trick, shown, signal)
    faces = [face for face, _ in order]
    turnings = trick.rotations**trick.places
    number, turn_number = divmod(signal, turnings)
    if trick.layout in HOW_TO_READ:
        yield HOW_TO_READ[trick.layout]
    if has_formula(trick):
        yield explain_order(faces, _spelling_down(spell))
    else:
        yield _look_up_order(faces, number, spell)
    if turnings > 1:
        turns = explain_turns([turn for _, turn in order], trick.rotations)
        yield f"{turns} With the order, that makes {number} * {turnings} + {turn_number} = {signal}."
