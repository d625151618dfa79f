"""A hiding rule in words: in short, as a crib, and step by step for one hand."""

from math import comb, prod

from synth.hands import DOWN, Display, Situation, as_order
from synth.learning.hiding_rule import Choice, HidingRule
from synth.model.orders import capacity_of, number_of, order_at
from synth.model.strategy import Spell
from synth.strategies.arithmetic import count_below, explain_arranging, explain_order, order_table
from synth.trick import Trick

_LAYOUTS = {
    "circle": "Read the circle from its lowest card.",
    "inline": "A face-down card counts as the lowest.",
    "necklace": "Read the circle from its lowest card, towards the lower neighbour.",
    "reversible": "Read the row from its lower end.",
    "pile": "Read the pile from its lowest card up.",
}


def in_short(rule: HidingRule) -> str:
    """A rule's file repeats this, so it must not change."""
    places, hand = rule.text.places, rule.trick.hand
    if rule.text.family == "picked":
        return (
            "The audience picks, and the order gives the rank of its pick among the unshown cards."
        )
    if rule.text.family == "sum" or len(set(places)) == 1:
        later = (
            f" Then, of the cards left, {_by_sum(step.places).lower()}" for step in rule.text.then
        )
        return _by_sum(places) + "".join(later)
    grid = " / ".join(" ".join(map(str, places[i : i + hand])) for i in range(0, len(places), hand))
    return (
        "Round the deck, find the places after which the widest and the narrowest gap come (the "
        f"first, in a tie). They give the group and the entry, which is the place to hide, in: {grid}."
    )


def _by_sum(places: list[int]) -> str:
    if len(set(places)) == 1:
        return f"Always hide place {places[0]} of the sorted hand."
    sums = f"0 to {len(places) - 1} mod {len(places)}"
    return f"For a sum of {sums}, hide place {', '.join(map(str, places))} of the sorted hand."


def _is_berlekamps(rule: HidingRule, places: list[int], size: int) -> bool:
    return rule.text.family == "sum" and places == list(range(1, size + 1))


def _radices(rule: HidingRule) -> list[int]:
    """Of each digit of the number but the first."""
    return [step.candidates for step in rule.text.then] + [rule.trick.secret] * (
        rule.trick.secret > 1
    )


def _sum(cards: list[int]) -> str:
    return f"{' + '.join(map(str, cards))} = {sum(cards)}"


def _why(rule: HidingRule, choice: Choice, spell: Spell) -> str:
    hand = sorted([*choice.rest, choice.card])
    hide = f"hide place {hand.index(choice.card) + 1} of {spell(hand)}, which is {spell([choice.card])}."
    if len(set(choice.places)) == 1:
        return f"Always {hide}"
    if rule.text.family == "sum":
        remainder = f"{sum(hand)} mod {len(choice.places)} = {sum(hand) % len(choice.places)}"
        return f"Counted from 0, the cards are {_sum(hand)}, and {remainder}. So {hide}"
    gaps = [
        (after - card) % rule.trick.deck
        for card, after in zip(hand, hand[1:] + hand[:1], strict=True)
    ]
    widest, narrowest = (gaps.index(end(gaps)) + 1 for end in (max, min))
    return (
        f"Round the deck the gaps are {', '.join(map(str, gaps))}: the widest follows place {widest}, "
        f"and the narrowest place {narrowest}. By group {widest}, entry {narrowest}, {hide}"
    )


def _candidates(rule: HidingRule, choice: Choice, spell: Spell) -> str:
    rest, size, found = choice.rest, len(choice.rest) + 1, choice.candidates
    end = max(12, found.index(choice.card) + 1)
    listed = (
        spell(found)
        if len(found) <= 12
        else f"{spell(found[:3])} ... {spell(found[end - 3 : end])} ..."
    )
    if _is_berlekamps(rule, choice.places, size):
        how = (
            f"{spell(rest)} add up to {sum(rest)}, which is "
            f"{-sum(rest) % size} short of a multiple of {size}. "
            f"Among the other cards, lowest first, pass {-sum(rest) % size} and then take one in {size}"
        )
    else:
        how = f"Try each other card with {spell(rest)}, and keep those that the rule would hide"
    return f"{how}: the candidates are {listed}."


def _digits(rule: HidingRule, situation: Situation, made: list[Choice]) -> str:
    digits = [choice.candidates.index(choice.card) for choice in made]
    number, radices = rule.number_for(situation)[1], _radices(rule)
    digits = (digits or [number // rule.trick.secret]) + [situation.secret] * (
        rule.trick.secret > 1
    )
    terms = [f"{digit} * {prod(radices[i:])}" for i, digit in enumerate(digits[:-1])]
    return " + ".join([*terms, str(digits[-1])]) + f" = {number}" * bool(terms)


def _pick(situation: Situation, spell: Spell) -> str:
    shown = [card for card in situation.hand if card not in situation.pick]
    ranks = [card - count_below(shown, card) for card in situation.pick]
    total = sum(comb(rank, place) for place, rank in enumerate(ranks, 1))
    terms = " + ".join(f"C({rank}, {place})" for place, rank in enumerate(ranks, 1))
    among = (
        f"Among the unshown cards, counted from 0, {spell(situation.pick)} "
        f"stands at {', '.join(map(str, ranks))}"
    )
    return among + f", and {terms} = {total}" * (len(ranks) > 1) + "."


def _order(trick: Trick, shown: list[int], number: int, spell: Spell, laying: bool) -> list[str]:
    faces, turns = zip(*order_at(trick, shown, number), strict=True)
    lines = [_LAYOUTS[trick.layout]] if trick.layout in _LAYOUTS else []

    def spelled(cards: list[int]) -> str:
        return spell([None if card == DOWN else card for card in cards])

    if trick.layout not in ("row", "circle") and trick.places - trick.shown != 1:
        laid = spell([None if card == DOWN else card for card in faces], turns)
        return [
            *lines,
            f"List all such orders like words in a dictionary. From 0, order {number} is {laid}.",
        ]
    seating, turning = divmod(number, each := trick.rotations**trick.places)
    turned = [
        f"{number} = {seating} * {each} + {turning}: the order gives {seating}, and the "
        f"turns, read in base {trick.rotations}, give {turning}."
    ] * (each > 1)
    if laying:
        return [*lines, *turned, explain_arranging(faces, seating, spelled)]  # type: ignore[arg-type]
    return [*lines, explain_order(faces, spelled), *turned]  # type: ignore[arg-type]


def for_assistant(rule: HidingRule, situation: Situation, spell: Spell) -> list[str]:
    made, lines = rule.choices(situation.hand), [_pick(situation, spell)] if situation.pick else []
    for choice in made:
        place = (
            f"{spell([choice.card])} is candidate {choice.candidates.index(choice.card)}, from 0."
        )
        lines += [_why(rule, choice, spell), f"{_candidates(rule, choice, spell)} {place}"]
    (shown, number), each = rule.number_for(situation), rule.trick.guesses
    lines.append(
        f"The number to pass{', with the secret,' * (rule.trick.secret > 1)} "
        f"is {_digits(rule, situation, made)}."
    )
    lines += [f"With {each} guesses, order {number // each} stands for it."] * (each > 1)
    return lines + _order(rule.trick, shown, number // each, spell, laying=True)


def for_magician(rule: HidingRule, display: Display, spell: Spell) -> list[str]:
    trick, shown = rule.trick, sorted(card for card in display.show if card is not None)
    lines = _order(trick, shown, number_of(trick, as_order(display)), spell, laying=False)
    lines += [f"Each order stands for {trick.guesses} numbers in a row."] * (trick.guesses > 1)
    for hide, secret in rule.guesses(display):
        situation = Situation(tuple(sorted([*shown, *hide])), hide * (not rule.steps), secret)
        made = rule.choices(situation.hand)
        if _radices(rule) or trick.guesses > 1:
            last = "the secret" if trick.secret > 1 else "the candidate to find first"
            lines.append(
                f"Split the number: {_digits(rule, situation, made)}."
                + f" The last digit is {last}." * bool(_radices(rule))
            )
        lines += [_pick(situation, spell)] if situation.pick else []
        for choice in reversed(made):
            place = f"Candidate {choice.candidates.index(choice.card)}, from 0, is {spell([choice.card])}."
            lines.append(f"{_candidates(rule, choice, spell)} {place}")
    return lines


def crib(rule: HidingRule, spell: Spell) -> list[str]:
    trick, radices = rule.trick, _radices(rule)
    sizes = zip(rule.steps, range(trick.hand, 0, -1), strict=False)
    lines = [f"Cards count from 0, and places from 1. {in_short(rule)}"]
    if not rule.steps:
        lines.append(
            "Count the unshown cards from 0. A pick at a < b < ... has the rank C(a, 1) + C(b, 2) + ..."
        )
    elif all(_is_berlekamps(rule, *step) for step in sizes):
        lines.append(
            "Candidates, for a card hidden from k: add up the k - 1 that are "
            "left, and see how far that is short "
            "of a multiple of k. Among the other cards, lowest first, pass so many, "
            "then take one in k. Count them from 0."
        )
    else:
        lines.append(
            "The candidates are the cards that the rule would hide, if added "
            "to those left. Count them from 0."
        )
    names = [f"candidate {n}" for n in "ABCDEFGHIJKLMNOPQRST"[: len(rule.steps)]] or ["rank"]
    terms = zip(names + ["secret"] * (trick.secret > 1), range(len(radices) + 1), strict=True)
    number = " + ".join(f"{prod(radices[i:])} * " * (i < len(radices)) + name for name, i in terms)
    order = (
        "that order"
        if trick.guesses == 1
        else f"the order of that number over {trick.guesses}, rounded down"
    )
    lines.append(
        f"Assistant: the number to pass is {number}, where A is the first card hidden. Lay out {order}."
    )
    lines.append(
        "Magician: read the number and split it. Find the last card hidden, add it to those shown, and go on."
    )
    lines += [_LAYOUTS[trick.layout]] if trick.layout in _LAYOUTS else []
    if trick.layout == "row" and trick.rotations == 1:
        return [*lines, order_table(trick.shown)]
    count = capacity_of(trick, trick.shown) // trick.guesses
    listed = (
        order_at(trick, range(1, trick.shown + 1), number) for number in range(min(count, 60))
    )
    table = (
        " ".join("_" if c == DOWN else f"{c}{f'/{t}' * bool(t)}" for c, t in order)
        for order in listed
    )
    more = f", and so on to {count - 1}" * (count > 60)
    return [
        *lines,
        "Orders, with 1 for the lowest card: "
        f"{', '.join(f'{n} = {text}' for n, text in enumerate(table))}{more}.",
    ]
