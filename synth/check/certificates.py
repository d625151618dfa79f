"""Recheck a certificate: the referee's checker, with the steps that it must leave to others."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from synth.check.findings import Checked, FaultError, translated
from synth.check.table_rules import KNOWN, TableRules
from synth.errors import SynthError
from synth.game import Game
from synth.referee.check import Cards, Checker, Json, only
from synth.referee.drat import check_drat
from synth.runtime.watch import Watch
from synth.trick import Trick


class NamedFiles(NamedTuple):
    """The way to the files that a certificate names."""

    check_table: Callable[[str, Game], Checked]
    """Checks that the named file holds a whole strategy for this game."""
    read: Callable[[str], bytes]


def check_certificate(
    certificate: Json, game: Game | None, files: NamedFiles, watch: Watch
) -> Checked:
    """`game` is the one that the certificate is about, unless it states a trick."""
    checker = _Checker(files, watch)
    try:
        with translated():
            if game is None:
                checker.certificate(certificate)
            else:
                checker.general(game, certificate)
    except KeyError as error:
        raise SynthError(f"the certificate lacks the key {error}") from None
    except (TypeError, AttributeError, IndexError, RecursionError) as error:
        raise SynthError(f"the certificate is malformed: {error}") from None
    trusted = tuple(dict.fromkeys(checker.unchecked))
    counts = (0, 0) if certificate["claim"] == "limit" else checker.served
    return Checked(
        "unchecked" if trusted else "certificate", *counts, trusted, tuple(checker.cited)
    )


class _Checker(Checker):
    def __init__(self, files: NamedFiles, watch: Watch) -> None:
        super().__init__(Path())
        self.files, self.watch = files, watch

    def rules(self, options: Json) -> Any:
        """A variant that the referee lacks is only carried along, to compare tricks by."""
        trick = Trick.from_dict(options)
        others = {k: v for k, v in trick.variants().items() if k not in KNOWN.split()}
        rules = TableRules(Trick(**{k: v for k, v in trick.to_dict().items() if k not in others}))
        rules.trick, rules.smallest_deck = trick, trick.smallest_deck
        rules.options |= others
        return rules

    def certificate(self, c: Json) -> None:
        trick = Trick.from_dict(c["trick"], deck=c["claim"] != "limit")
        if c["claim"] == "limit":
            if "upper" in c and not trick.shrinks:
                raise FaultError("claim", "a larger deck of this trick might work again")
        elif "general" in c or "table" in c:
            return self.general(trick, c)
        elif "face_up" not in c:
            trick.require_within(KNOWN, "this kind of certificate")
        return super().certificate(c)

    def general(self, game: Game, c: Json) -> None:
        if c["claim"] == "possible" and "table" in c:
            only(c, "trick game claim table")
            played = self.files.check_table(c["table"], game)
            self.served = played.served, played.hands
        else:
            from synth.check.games import check_refutation

            self.unchecked += check_refutation(game, c, self.files.read, self.watch)

    def trapped(self, t: Any, runs: list[Cards]) -> tuple[int, dict[Cards, int]]:
        from synth.check.violators import trapped_in

        return trapped_in(t, runs, self.watch)

    def drat(self, t: Any, c: Json) -> None:
        from synth.check.formulas import face_down_formula

        cnf = self.files.read(c["cnf"]) if "cnf" in c else None
        proof = self.files.read(c["drat"])
        self.unchecked += check_drat(face_down_formula(t.trick), cnf, proof, self.watch.tick)
