"""The sentence that sums up a refutation by bounds on classes or on blocks.

It is made from the evidence alone, so that the check of a sweep can make it again.
"""

from collections import Counter
from collections.abc import Sequence

from synth.check.core.games.crowds import Need
from synth.rules.game import Value
from synth.words import plural, spell

MOST_CLASSED_SITUATIONS = 5000
"""A larger crowd is not sorted into its classes again, just to word its count."""


def say_what_classes_need(needs: Sequence[Need], guesses: int, is_whole_game: bool) -> str:
    """Say how many guesses the classes need, and that their sights cannot be given so many.

    `is_whole_game` says that they hold all of the game's situations and sights.

    >>> needs = [Need([(0, answer), (1, answer), (2, answer)], at_least=2) for answer in "ab"]
    >>> say_what_classes_need(needs, guesses=1, is_whole_game=True)
    'Each of the 2 answers must be named by at least 2 sights, and there are only 3.'
    """
    sights = len({sight for need in needs for sight, _ in need.guesses})
    answers_in_all = f"their sights can give only {plural(guesses * sights, 'answer')} in all"
    needs_of_answers = _needs_of_answers(needs)
    claims = []
    if needs_of_answers is None:
        for bound, count in sorted(Counter(need.at_least for need in needs).items()):
            subject = _each_of(count, "class of situations", "classes of situations")
            claims.append(f"{subject} must be given at least {plural(bound, 'answer')}")
        return _sentence(claims, answers_in_all)

    answers_with_bound = Counter(needs_of_answers.values())
    for bound, count in sorted(answers_with_bound.items()):
        subject = _each_of(count, "answer", "answers")
        if is_whole_game and 1 < count == len(needs_of_answers):
            subject = f"each of the {spell(count)} answers"
        claims.append(f"{subject} must be named by at least {plural(bound, 'sight')}")
    if guesses > 1:
        room = answers_in_all
    elif is_whole_game:
        room = f"there {'is' if sights == 1 else 'are'} only {spell(sights)}"
    else:
        room = f"they have only {plural(sights, 'sight')} between them"
    return _sentence(claims, room)


def _needs_of_answers(needs: Sequence[Need]) -> Counter[Value] | None:
    """If each class has one answer, add up what each answer needs."""
    total: Counter[Value] = Counter()
    for need in needs:
        answers = {answer for _, answer in need.guesses}
        if len(answers) != 1:
            return None
        total[answers.pop()] += need.at_least
    return total


def say_what_blocks_serve(bounds: Sequence[int], situations: int) -> str:
    """Say how many situations the blocks can serve, and that more have no move elsewhere.

    >>> print(say_what_blocks_serve([8], 9))
    One block of sights can serve at most 8 situations, and 9 situations must be served there.
    """
    claims = []
    for bound, count in sorted(Counter(bounds).items()):
        subject = _each_of(count, "block of sights", "blocks of sights")
        claims.append(f"{subject} can serve at most {plural(bound, 'situation')}")
    return _sentence(claims, f"{plural(situations, 'situation')} must be served there")


def _each_of(count: int, singular: str, many: str) -> str:
    return f"one {singular}" if count == 1 else f"each of {spell(count)} {many}"


def _sentence(claims: list[str], last_clause: str) -> str:
    text = f"{', '.join(claims)}, and {last_clause}."
    return text[0].upper() + text[1:]
