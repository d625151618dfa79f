"""`limit`: the largest deck, with evidence on both sides."""

import functools
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, overload

from synth.commands.judge import judge
from synth.commands.limit_game import GameLimit, limit_game
from synth.commands.saving import certificate_of, certificate_path
from synth.commands.solve import decide
from synth.errors import Interrupted, OutOfTimeError, SynthError, TooLargeError
from synth.files.disk import PathLike
from synth.files.documents import write_certificate
from synth.game import Game, Verdict
from synth.methods import is_fast
from synth.methods.evidence import GRACE, Question
from synth.methods.orbits.decide import UNSETTLED_PACKING, has_orbits, noun
from synth.methods.orbits.hall import largest_deck
from synth.model.certificate import Certificate
from synth.results import Decision, Limit
from synth.runtime.watch import Progress, Watch
from synth.trick import Trick
from synth.words import plural, spell


@overload
def limit(hand: int, **options: Any) -> Limit: ...
@overload
def limit(hand: str | type[Game], **options: Any) -> GameLimit: ...
def limit(
    hand: int | str | type[Game],
    *,
    seed: int = 0,
    time_limit: float | None = None,
    output: PathLike | None = None,
    progress: Progress | None = None,
    **variant: Any,
) -> Limit | GameLimit:
    """Find the largest deck for which a strategy exists. `variant` takes the options of Trick.

    Given a game in place of the hand, try each value of the settings that are ranges.

    >>> limit(5).max_deck, limit(5, copies=2).max_deck
    (124, 110)
    >>> limit("coins", n=range(1, 6)).possible
    [1, 2, 4]
    """
    if isinstance(hand, type) or (isinstance(hand, str) and not hand.isdigit()):
        return limit_game(hand, variant, seed, time_limit, output, progress)
    if "deck" in variant:
        raise SynthError("limit finds the deck: leave out --deck")
    trick = Trick.from_dict({"hand": hand, **variant}, deck=False)
    path = certificate_path(output)
    bracket = Bracket(Question(trick, seed, Watch(time_limit, progress), grace=GRACE))
    try:
        bracket.close()
    except (OutOfTimeError, TooLargeError) as error:
        if isinstance(error, TooLargeError) and not bracket.sides():
            raise
        bracket.reason = str(error)
    except KeyboardInterrupt:
        bracket.reason = "interrupted"
        raise Interrupted(bracket.result(path)) from None
    return bracket.result(path)


def not_tried(trick: Trick, seed: int, reason: str) -> Limit:
    return replace(Bracket(Question(trick, seed, Watch())).result(None), reason=reason)


class Bracket:
    """The largest deck shown to work and the smallest shown not to."""

    def __init__(self, question: Question) -> None:
        self.question, self.trick, self.watch = question, question.trick, question.watch
        self.works: Decision | None = None
        self.fails: Decision | None = None
        self.low, self.high = self.trick.smallest_deck - 1, 0
        self.reason: str | None = None

    def sides(self) -> list[Decision]:
        return [side for side in (self.works, self.fails) if side is not None]

    def try_deck(self, deck: int, watch: Watch, attempts: int | None = None) -> bool:
        question = replace(self.question.with_deck(deck), watch=watch)
        if attempts:
            from synth.methods.face_down.decide import by_covering

            decision = judge("prove", question, functools.partial(by_covering, attempts=attempts))
        else:
            decision = decide(question)
        if decision.verdict == Verdict.POSSIBLE:
            self.works, self.low = decision, deck
        elif decision.verdict == Verdict.UNKNOWN:
            self.reason = decision.reason
            watch.check_time()
        elif self.trick.shrinks:
            self.fails, self.high = decision, deck
        else:
            self.reason = f"deck {deck} is impossible, but a larger one of this variant may not be"
        return decision.verdict == Verdict.POSSIBLE

    def close(self) -> None:
        trick = self.trick
        if not (is_fast(trick) or has_orbits(trick)):  # Small decks only, so one card at a time.
            while self.try_deck(self.low + 1, self.watch):
                pass
            return
        if trick.face_down:
            from synth.methods.face_down.climb import climb

            climb(trick, self.try_deck, self.watch)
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

    def result(self, path: Path | None) -> Limit:
        trick, works, sides, certificate = self.trick, self.works, self.sides(), None
        lower = 0 if works is None else self.low
        upper = (self.high - 1 if self.high > trick.smallest_deck else 0) if self.high else None
        if sides:
            possible, impossible = (
                None if side is None else certificate_of(side, path, self.watch)
                for side in (works, self.fails)
            )
            certificate = Certificate(
                trick=trick.to_dict(deck=False),
                claim="limit",
                lower=lower,
                upper=upper,
                possible=possible,
                impossible=impossible,
            )
            if path:
                write_certificate(path, certificate)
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
            certificate=certificate if certified else None,
        )


def _explain(sides: list[Decision], trick: Trick) -> Iterable[str]:
    for side in sides:
        assert side.trick
        yield (
            f"Deck {spell(side.trick.deck)} is {side.verdict}: {plural(side.hands or 0, noun(trick))}, "
            f"{plural(side.displays or 0, 'display')}. {side.explanation[-1]}"
        )
    if sides and trick.shrinks:
        yield "A strategy for one deck serves every smaller deck too."
