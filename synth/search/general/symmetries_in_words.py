"""Put a strategy's symmetries into words: in brief, or in full with a row for each orbit."""

from synth.model.strategy import GameStrategy
from synth.rules.game import Value
from synth.rules.notation import text_of
from synth.rules.symmetry import INTEGERS, Symmetry, representatives
from synth.words import plural, spell

BRIEF_LINE = 120
"""In brief, the cycles of one symmetry are cut short after about so many characters."""
BRIEF_SYMMETRIES = 8
MOST_ROWS = 1000
"""More rows than this are not printed."""


def say_what_commutes(strategy: GameStrategy) -> list[str]:
    """Say how many orbits a strategy has, and which permutations its magician commutes with."""
    symmetries = strategy.symmetries
    if not symmetries:
        return []
    situation_orbits = len(representatives(symmetries, "situations", strategy.moves))
    sight_orbits = len(representatives(symmetries, "sights", strategy.answers))
    sentences = [
        f"The magician commutes with {plural(len(symmetries), 'permutation')} of the game, "
        f"leaving {plural(situation_orbits, 'orbit')} of situations "
        f"and {plural(sight_orbits, 'orbit')} of answered sights."
    ]
    for number, symmetry in enumerate(symmetries[:BRIEF_SYMMETRIES], 1):
        sentences.append(_in_brief(number, symmetry))
    if len(symmetries) > BRIEF_SYMMETRIES:
        sentences.append("--explain prints the other permutations.")
    return sentences


def explain_in_full(strategy: GameStrategy) -> list[str]:
    """Write out a strategy: its permutations, and a row for each orbit of situations and sights."""
    symmetries = strategy.symmetries
    lines = []
    for number, symmetry in enumerate(symmetries, 1):
        lines += _in_full(number, symmetry)

    situations = representatives(symmetries, "situations", strategy.moves)
    sights = representatives(symmetries, "sights", strategy.answers)
    rows = len(situations) + len(sights)
    if rows > MOST_ROWS:
        options = "-o FILE.csv --orbits" if symmetries else "-o FILE.csv"
        return [
            *lines,
            f"Its {spell(rows)} rows are too many to print: solve {options} saves them.",
        ]

    which = "one {} of each orbit" if symmetries else "each {}"
    lines.append(f"The assistant's move in {which.format('situation')}:")
    for situation in situations:
        lines.append(f"  {text_of(situation)} -> {text_of(strategy.moves[situation])}")
    lines.append(f"The magician's answer to {which.format('sight')}:")
    for sight in sights:
        lines.append(f"  {text_of(sight)} -> {' or '.join(map(text_of, strategy.answers[sight]))}")
    if symmetries:
        lines.append("Applying a permutation to both sides of a row gives another row.")
    return lines


def _in_brief(number: int, symmetry: Symmetry) -> str:
    """Say in one sentence how a symmetry moves the sights and the answers, which concern the magician."""
    cycles = symmetry.cycles()
    if INTEGERS in cycles:
        return _sentence(number, {INTEGERS: _in_few_cycles(cycles[INTEGERS], BRIEF_LINE)})
    kinds = ("sights", "answers")
    texts = {kind: _in_few_cycles(cycles.get(kind, []), BRIEF_LINE // 2) for kind in kinds}
    return _sentence(number, texts)


def _in_full(number: int, symmetry: Symmetry) -> list[str]:
    """Write a sentence for each kind of value that a symmetry moves."""
    texts = {kind: _in_cycles(cycles) for kind, cycles in symmetry.cycles().items()}
    return [_sentence(number, {kind: text}) for kind, text in texts.items()]


def _sentence(number: int, cycles_by_kind: dict[str, str]) -> str:
    clauses = []
    for kind, cycles in cycles_by_kind.items():
        verb = "relabels" if kind == INTEGERS else "permutes"
        clauses.append(f"{verb} the {kind} as {cycles}" if cycles else f"fixes the {kind}")
    return f"Permutation {number} {'; and '.join(clauses)}."


def _in_cycles(cycles: list[list[Value]]) -> str:
    return "".join("(" + " ".join(map(text_of, cycle)) + ")" for cycle in cycles)


def _in_few_cycles(cycles: list[list[Value]], room: int) -> str:
    """Write cycles until the room runs out, and then say how many there are.

    >>> _in_few_cycles([[0, 1], ["a" * 200, "b"]], 60)
    '(0 1)..., 2 cycles on 4 values'
    """
    written = ""
    for cycle in cycles:
        for place, value in enumerate(cycle):
            more = ("(" if place == 0 else " ") + text_of(value)
            if len(written) + len(more) > room:
                dots = "..." if place == 0 else " ...)"
                moved = plural(sum(map(len, cycles)), "value")
                return f"{written}{dots}, {plural(len(cycles), 'cycle')} on {moved}"
            written += more
        written += ")"
    return written
