"""Recheck the refutation of a face-down trick: by counting, or by a DRAT proof."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import combinations, count
from math import comb, factorial, prod

from synth.check.findings import Checked, FaultError
from synth.errors import TooLargeError
from synth.model.certificate import Certificate, Counting
from synth.runtime.child import in_child
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import as_integer, spell

MOST_CLAUSES = 2 * 10**7
ReadBeside = Callable[[str], str]


def displays_with(trick: Trick, face_up: int) -> int:
    places = trick.hand - 1
    return int(comb(places, face_up) * factorial(face_up) * trick.rotations**places)


def check_refutation(
    trick: Trick, certificate: Certificate, read: ReadBeside, watch: Watch
) -> Checked:
    if certificate.counting is None and certificate.drat is None:
        raise FaultError("claim", "a matching argument says nothing about a face-down trick")
    checked = Checked("certificate")
    if certificate.counting is not None:
        _check_counting(trick, certificate.counting)
    if certificate.drat is not None:
        formula = Covering(trick).dimacs()
        if certificate.cnf is not None and read(certificate.cnf).split() != formula.split():
            raise FaultError("formula", f"{certificate.cnf} is not the formula of {trick}")
        proof = read(certificate.drat)
        if find_spec("dratify") is None:
            checked.trusted.append(
                "The DRAT proof is unchecked: install the extra `drat` to check it."
            )
            checked.method = "certificate" if certificate.counting else "unchecked"
        elif not in_child(_refutes, (formula, proof), watch):
            raise FaultError("proof", f"{certificate.drat} does not refute the formula of {trick}")
    return checked


def _refutes(formula: str, proof: str, watch: Watch) -> bool:
    from dratify import check_proof, parse_dimacs

    watch.tick("checking the DRAT proof")
    try:
        result = check_proof(parse_dimacs(formula), proof)
    except ValueError:
        return False
    return bool(result.ok and result.reached_empty)


def _check_counting(trick: Trick, counting: Counting) -> None:
    deck, n = as_integer(counting.deck), trick.hand
    cards, clique = deck - displays_with(trick, 0), 2 * displays_with(trick, 1) + 1
    if deck > trick.deck or cards <= (n - 1) * clique:
        raise FaultError(
            "counting", f"the argument for {spell(deck)} cards does not apply to {trick}"
        )

    def unjoined(size: int) -> int:
        """n! times the number of sets of this size with no joined pair, were they as few as can be."""
        return prod(cards - s * clique for s in range(size)) * factorial(n) // factorial(size)

    hands = unjoined(n)
    served = sum(
        unjoined(j) * displays_with(trick, j) * comb(cards - j - 1, n - j - 1) for j in range(2, n)
    )
    holds = {
        "too-few": served < hands,
        "no-cliques": n == 3 and served == hands and cards % clique != 0,
    }
    if not holds.get(counting.argument):
        raise FaultError(
            "counting", f"the argument {counting.argument!r} fails for {spell(deck)} cards"
        )


class Covering:
    """The formula that is satisfiable exactly if the trick has a strategy.

    It defines what a DRAT proof must refute, so the SAT search takes it from here too. Two
    symmetries are broken: the spare cards are the highest, and are left out; and card 0, alone face
    up, names only the cards that follow it most closely.
    """

    def __init__(self, trick: Trick) -> None:
        self.trick, self.cards = trick, range(max(trick.deck - displays_with(trick, 0), 0))
        size = len(self.cards) if trick.deck < 2**62 else trick.deck
        steps = (
            comb(size, j) * size * min(displays_with(trick, j), size) for j in range(1, trick.hand)
        )
        if (clauses := 2 * sum(steps)) > MOST_CLAUSES:
            raise TooLargeError(
                f"too large: the formula of {trick} has about {spell(clauses)} clauses"
            )
        self.shown = [up for j in range(1, trick.hand) for up in combinations(self.cards, j)]
        pairs = ((up, card) for up in self.shown for card in self.cards if card not in up)
        self.names = {pair: variable for variable, pair in enumerate(pairs, 1)}
        """`names[up, card]` says that some display with these face-up cards names this card."""
        self._fresh = count(len(self.names) + 1)
        self.clauses = [
            *self._every_hand_is_served(),
            *self._displays_suffice(),
            *self._card_0_names_the_next(),
        ]
        self.variables = next(self._fresh) - 1

    def _every_hand_is_served(self) -> Iterator[list[int]]:
        for hand in combinations(self.cards, self.trick.hand):
            ups = (up for j in range(1, len(hand)) for up in combinations(hand, j))
            yield [self.names[up, card] for up in ups for card in hand if card not in up]

    def _displays_suffice(self) -> Iterator[list[int]]:
        """Sinz's sequential counter: `reached[i]` says that more than i cards are named so far."""
        for up in self.shown:
            named = [self.names[up, card] for card in self.cards if card not in up]
            most = displays_with(self.trick, len(up))
            reached: list[int] = []
            for literal in named if most < len(named) else ():
                now = [next(self._fresh) for _ in range(min(len(reached) + 1, most))]
                yield [-literal, now[0]]
                for i, earlier in enumerate(reached):
                    yield [-earlier, now[i]]
                    yield [-earlier, -literal, *now[i + 1 : i + 2]]
                reached = now

    def _card_0_names_the_next(self) -> Iterator[list[int]]:
        return (
            [-self.names[(0,), card]] for card in self.cards[displays_with(self.trick, 1) + 1 :]
        )

    def dimacs(self) -> str:
        lines = (" ".join(map(str, [*clause, 0])) for clause in self.clauses)
        return "\n".join([f"p cnf {self.variables} {len(self.clauses)}", *lines, ""])
