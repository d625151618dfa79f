"""`limit`: the largest deck, with evidence on both sides."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from synth.commands.solve import decide, open_decision
from synth.errors import OutOfTimeError, SynthError, TooLargeError
from synth.files.disk import PathLike, check_writable
from synth.files.documents import write_certificate
from synth.methods.evidence import certificate_path, evidence_of
from synth.methods.orbits import decide as by_orbits
from synth.methods.orbits.hall import largest_deck
from synth.model.capacity import Capacities
from synth.model.certificate import Certificate
from synth.results import Decision, Limit, Verdict
from synth.runtime.watch import Progress, Watch
from synth.trick import Trick
from synth.words import plural, spell


def limit(
    hand: int,
    *,
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    progress: Progress | None = None,
    **variant: Any,
) -> Limit:
    """Find the largest deck for which a strategy exists. `variant` takes the options of Trick.

    >>> limit(5).max_deck, limit(5, copies=2).max_deck
    (124, 110)
    """
    if "deck" in variant:
        raise SynthError("limit finds the deck: leave out --deck")
    trick = Trick.from_dict({"hand": hand, **variant}, deck=False)
    watch = Watch(time_limit, progress)
    path = None if output is None else certificate_path(Path(output))
    if path:
        check_writable(path)
    bracket = Bracket(trick, seed, watch)
    try:
        bracket.close()
    except (OutOfTimeError, TooLargeError) as error:
        if isinstance(error, TooLargeError) and not bracket.sides():
            raise
        bracket.reason = str(error)
    result = bracket.result()
    if sides := bracket.sides():
        result.certificate = Certificate(
            trick=trick.to_dict(deck=False),
            claim="limit",
            lower=result.lower,
            upper=result.upper,
            **{side.verdict.value: evidence_of(side, path, watch) for side in sides},  # type: ignore[arg-type]
        )
        if path:
            write_certificate(path, result.certificate)
            result.output = path
    result.seconds = watch.elapsed
    return result


class Bracket:
    """The largest deck shown to work and the smallest shown not to."""

    def __init__(self, trick: Trick, seed: int, watch: Watch) -> None:
        self.trick, self.seed, self.watch = trick, seed, watch
        self.capacities = Capacities(trick, watch)
        self.works: Decision | None = None
        self.fails: Decision | None = None
        self.reason: str | None = None

    @property
    def low(self) -> int:
        return self.trick.smallest_deck - 1 if self.works is None else self.works.trick.deck

    def sides(self) -> list[Decision]:
        return [side for side in (self.works, self.fails) if side is not None]

    def record(self, decision: Decision) -> bool:
        if decision.verdict == Verdict.POSSIBLE:
            self.works = decision
        elif decision.verdict == Verdict.IMPOSSIBLE:
            self.fails = decision
        else:
            self.reason = decision.reason
        return decision.verdict != Verdict.UNKNOWN

    def try_deck(self, deck: int, watch: Watch) -> bool:
        return self.record(decide(self.trick.with_deck(deck), self.capacities, self.seed, watch))

    def close(self) -> None:
        trick, capacities = self.trick, self.capacities
        if trick.face_down:
            from synth.methods.face_down.climb import climb

            climb(
                trick,
                lambda sized: open_decision("prove", sized, self.seed),
                self.record,
                self.watch,
            )
            return
        if by_orbits.has_orbits(trick):
            # Only the packings take long, and they keep to the time limit themselves.
            quick = self.watch.untimed()
            upper = largest_deck(trick, capacities.at_most, quick)
            self.try_deck(upper + 1, quick)
            if trick.relabelling_preserves:
                lower = (
                    upper if capacities.exact else largest_deck(trick, capacities.at_least, quick)
                )
                if lower >= trick.smallest_deck:
                    self.try_deck(lower, quick)
                self.reason = by_orbits.UNSETTLED_PACKING
                return
        self._bisect()

    def _bisect(self) -> None:
        """Real matchings. Large decks cost the most, so the bracket is climbed from below."""
        ceiling = None if self.fails is None else self.fails.trick.deck
        while ceiling is None or ceiling - self.low > 1:
            deck = self.low + 1 + self.low // 2
            deck = deck if ceiling is None else min(deck, (self.low + ceiling) // 2)
            try:
                self.try_deck(deck, self.watch)
            except TooLargeError as error:
                self.reason = str(error)
            ceiling = ceiling if self.low == deck else deck
            self.watch.check_time()

    def result(self) -> Limit:
        result = Limit(command="limit", trick=self.trick, seed=self.seed)
        if self.works is not None:
            result.lower = self.works.trick.deck
        if self.fails is not None:
            deck = self.fails.trick.deck
            result.upper = deck - 1 if deck > self.trick.smallest_deck else 0
        if result.lower == result.upper:
            result.max_deck = result.lower
            matches = self.works is not None and self.works.hands == self.works.displays
            result.tight = matches and not self.trick.face_down
        else:
            result.reason = self.reason
        for side in self.sides():
            result.engine, result.check = side.engine, "certificate"
            result.trusted += [step for step in side.trusted if step not in result.trusted]
        result.explanation = list(_explain(self.sides()))
        return result


def _explain(sides: list[Decision]) -> Iterable[str]:
    for side in sides:
        hands = plural(side.hands, by_orbits.noun(side.trick))
        yield (
            f"Deck {spell(side.trick.deck)} is {side.verdict}: {hands}, "
            f"{plural(side.displays or 0, 'display')}. {side.explanation[-1]}"
        )
    if sides:
        yield "A strategy for one deck serves every smaller deck too."
