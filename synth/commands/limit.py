"""`limit`: the largest deck, with evidence on both sides."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synth.commands.judge import judge
from synth.commands.limit_game import also_for_games
from synth.commands.saving import certificate_of, certificate_path
from synth.commands.solve import decide
from synth.errors import CrashError, Interrupted, OutOfTimeError, SynthError, TooLargeError
from synth.files.disk import PathLike
from synth.files.documents import write_certificate
from synth.game import Verdict
from synth.methods import is_fast
from synth.methods.evidence import GRACE, Evidence, Question
from synth.methods.orbits.decide import UNSETTLED_PACKING, has_orbits, noun
from synth.methods.orbits.hall import largest_deck
from synth.model.certificate import Certificate
from synth.results import Decision, Limit
from synth.runtime.watch import Progress, Watch
from synth.trick import Trick
from synth.words import plural, spell

if TYPE_CHECKING:
    from synth.files.sources import Source


@also_for_games
def limit(
    hand: int,
    *,
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    start: "Source | None" = None,
    progress: Progress | None = None,
    **variant: Any,
) -> Limit:
    """Find the largest deck for which a strategy exists. `variant` takes the options of Trick.

    `start` is a strategy to improve on, and is checked first. `output` gets each improvement.

    Given a game in place of the hand, try each value of the settings that are ranges. A setting
    may have any name. If it is one of the names above, the game gets it when it cannot do
    without it, or when the value is of no use to `limit`: so `seed=[3]` is the game's.

    >>> limit(5).max_deck, limit(5, copies=2).max_deck
    (124, 110)
    >>> limit("coins", n=range(1, 6)).possible
    [1, 2, 4]
    """
    if "deck" in variant:
        raise SynthError("limit finds the deck: leave out --deck")
    trick = Trick.from_dict({"hand": hand, **variant}, deck=False)
    path = certificate_path(output)
    bracket = Bracket(Question(trick, seed, Watch(time_limit, progress), grace=GRACE), path)
    try:
        if start is not None:
            bracket.start_from(start)
        bracket.close()
    except (OutOfTimeError, TooLargeError) as error:
        if isinstance(error, TooLargeError) and not bracket.sides():
            raise
        bracket.reason = str(error)
    except KeyboardInterrupt:
        bracket.reason = "interrupted"
        raise Interrupted(bracket.result()) from None
    return bracket.result()


def not_tried(trick: Trick, seed: int, reason: str) -> Limit:
    return replace(Bracket(Question(trick, seed, Watch())).result(), reason=reason)


class Bracket:
    """The largest deck shown to work and the smallest shown not to."""

    def __init__(self, question: Question, path: Path | None = None) -> None:
        self.question, self.trick, self.watch = question, question.trick, question.watch
        self.works: Decision | None = None
        self.fails: Decision | None = None
        self.low, self.high = self.trick.smallest_deck - 1, 0
        self.reason: str | None = None
        self.kept: Path | None = None
        self.path, self.saved = path, dict[Verdict, Certificate]()

    def sides(self) -> list[Decision]:
        return [side for side in (self.works, self.fails) if side is not None]

    def try_deck(
        self, deck: int, watch: Watch, method: Callable[[Question], Evidence] | None = None
    ) -> bool:
        question = replace(self.question.with_deck(deck), watch=watch)
        decision = judge("prove", question, method) if method else decide(question)
        if decision.verdict == Verdict.UNKNOWN:
            self.reason = decision.reason
            watch.check_time()
        elif decision.verdict == Verdict.POSSIBLE:
            if deck > self.low:
                self.works, self.low = decision, deck
                self._save(decision)
        elif self.trick.shrinks:
            self.fails, self.high = decision, deck
            self._save(decision)
        else:
            self.reason = f"deck {deck} is impossible, but a larger one of this variant may not be"
        return decision.verdict == Verdict.POSSIBLE

    def _save(self, side: Decision) -> None:
        """At once, so that a run that is killed loses nothing. The files that it replaces then go."""
        before = self.saved.get(side.verdict)
        self.saved[side.verdict] = certificate_of(side, self.path, self.watch)
        if self.path:
            write_certificate(self.path, self._certificate())
            for name in filter(None, (before.table, before.cnf, before.drat) if before else ()):
                if self.path.with_name(name).resolve() != self.kept:
                    self.path.with_name(name).unlink(missing_ok=True)

    def start_from(self, source: "Source") -> None:
        from synth.files.sources import is_file, load, table_of

        source = table_of(source)
        self.kept = path.resolve() if (path := is_file(source)) else None
        strategy = load(source, None, progress=self.watch.progress)
        trick = strategy.trick
        if trick is None or trick != self.trick.with_deck(trick.deck) or strategy.partial:
            raise SynthError(
                f"--from {source} is not a whole strategy for {self.trick.describe(deck=False)}"
            )
        try:
            self.try_deck(
                trick.deck, self.watch.untimed(), lambda _: Evidence(None, strategy=strategy)
            )
        except CrashError as error:
            raise SynthError(f"--from {source} is not valid: {error.__cause__}") from None

    def close(self) -> None:
        trick = self.trick
        if trick.face_down:
            from synth.methods.face_down.floors import highest_floor

            if (floor := highest_floor(self.question)) > self.low:
                self.try_deck(floor, self.watch.extended(GRACE))
        if not (is_fast(trick) or has_orbits(trick)):  # Small decks only, so one card at a time.
            while self.try_deck(self.low + 1, self.watch):
                pass
            return
        if trick.face_down:
            from synth.methods.face_down.climb import climb

            climb(self)
            return
        if has_orbits(trick):
            # Only the packings take long, and they stop early enough to leave time for the rest.
            quick, capacities = self.watch.extended(GRACE), self.question.capacities
            upper = largest_deck(trick, capacities.at_most, quick)
            self.try_deck(upper + 1, quick)
            if trick.relabelling_preserves:
                lower = (
                    upper if capacities.exact else largest_deck(trick, capacities.at_least, quick)
                )
                if lower >= trick.smallest_deck:
                    self.try_deck(lower, quick)
                self.reason = UNSETTLED_PACKING
                return
        self._bisect()

    def _bisect(self) -> None:
        """Real matchings. Large decks cost the most, so start from a good guess."""
        from synth.methods.matching.guess import gallop, guess_limit

        def works(deck: int) -> bool:
            try:
                return deck > self.low and self.try_deck(deck, self.watch)
            except TooLargeError as error:
                self.reason = str(error)
                return False

        try:
            guess = guess_limit(self.question, works)
        except TooLargeError:
            guess = self.low + 1
        gallop(works, guess, self.low, self.high or None)

    def _bounds(self) -> tuple[int, int | None]:
        upper = (
            (self.high - 1 if self.high > self.trick.smallest_deck else 0) if self.high else None
        )
        return 0 if self.works is None else self.low, upper

    def _certificate(self) -> Certificate:
        lower, upper = self._bounds()
        return Certificate(
            trick=self.trick.to_dict(deck=False),
            claim="limit",
            lower=lower,
            upper=upper,
            possible=self.saved.get(Verdict.POSSIBLE),
            impossible=self.saved.get(Verdict.IMPOSSIBLE),
        )

    def result(self) -> Limit:
        trick, works, sides, path = self.trick, self.works, self.sides(), self.path
        lower, upper = self._bounds()
        # A table that is not saved has been played, but leaves nothing for another checker to read.
        certified = path or all(side.certificate for side in sides)
        settled, matching = (
            lower == upper,
            has_orbits(trick) or (is_fast(trick) and not trick.face_down),
        )
        return Limit(
            command="limit",
            trick=trick,
            seed=self.question.seed,
            engine=sides[-1].engine if sides else None,
            lower=lower,
            upper=upper,
            max_deck=lower if settled else None,
            tight=settled and matching and works is not None and works.hands == works.displays,
            check=None if not sides else "certificate" if certified else "exhaustive",
            seconds=self.watch.elapsed,
            reason=None if settled else self.reason,
            explanation=list(_explain(sides, trick)),
            trusted=list(dict.fromkeys(step for side in sides for step in side.trusted)),
            output=path if sides else None,
            certificate=self._certificate() if sides and certified else None,
        )


def _explain(sides: list[Decision], trick: Trick) -> Iterable[str]:
    for side in sides:
        assert side.trick
        counts = ((side.hands, noun(trick)), (side.displays, "display"))
        size = ", ".join(plural(count, name) for count, name in counts if count is not None)
        verdict = f"{side.verdict}: {size}" if size else side.verdict
        yield f"Deck {spell(side.trick.deck)} is {verdict}. {side.explanation[-1]}"
    if sides and trick.shrinks:
        yield "A strategy for one deck serves every smaller deck too."
