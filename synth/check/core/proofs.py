"""The table of the kinds of proof, and those kinds that are made of other evidence."""

from collections.abc import Callable
from dataclasses import replace
from math import isclose
from typing import Any, NamedTuple

from synth.check.core.cards.by_order import check_by_order
from synth.check.core.cards.commuting import check_commuting
from synth.check.core.cards.counting import check_card_count
from synth.check.core.cards.flows import check_card_flow, check_card_violator
from synth.check.core.cards.rule_files import check_card_rule
from synth.check.core.cards.shares import check_shares
from synth.check.core.cards.tables import check_card_file
from synth.check.core.cards.trapped import check_trapped
from synth.check.core.claims import Claim, gathered
from synth.check.core.context import Context
from synth.check.core.documents import document_in
from synth.check.core.games.crowds import check_crowd
from synth.check.core.games.formulas import check_game_drat
from synth.check.core.games.narrowing import NarrowedSubject
from synth.check.core.games.parts import check_parts
from synth.check.core.games.sizes import sizes_of
from synth.check.core.games.strategies import check_game_file
from synth.check.core.limits import decks_of_limit, limit_from
from synth.check.core.subjects import Subject, TrickSubject
from synth.check.core.tables.files import (
    check_affine_file,
    check_coded_file,
    check_cyclic_file,
    check_layer_file,
    check_rows_file,
    check_rule_file,
)
from synth.check.core.tricks.arguments import argument_of_trick
from synth.check.core.tricks.counting import check_construction, check_counting
from synth.check.core.tricks.formulas import check_face_down_drat
from synth.check.core.tricks.matchings import check_violator, check_whole_flow
from synth.check.core.tricks.runs import check_places
from synth.check.core.tricks.squares import check_squares
from synth.errors import FaultError, SynthError
from synth.reading import Json, as_list, file_in, only, require
from synth.rules.values import from_json

LEFT_OUT: list[str] = []  # In a checker for only some evidence, this says so.


class Proof(NamedTuple):
    """One kind of proof. Evidence is checked by the first kind that has all its `marks`."""

    name: str
    marks: str
    """Keys that it has, perhaps with their values. `about` is the kind of its subject."""
    keys: str
    """The other keys that it may have."""
    theorem: str
    module: str
    """Where the theorem is stated in full, and proved."""
    check: Callable[[Any, Json, Context], Claim]


def proof_for(evidence: Json, kind_of_subject: str) -> Proof:
    """Choose the kind of proof for a certificate, or for the header of a strategy."""
    facts = {*evidence, f"about={kind_of_subject}"}
    facts |= {f"{key}={value}" for key, value in evidence.items() if isinstance(value, str | bool)}
    for proof in PROOFS:
        if facts.issuperset(proof.marks.split()):
            return proof
    if LEFT_OUT:
        raise SynthError("it holds no kind of proof that is here")
    subject = "card game" if kind_of_subject == "cards" else kind_of_subject
    raise FaultError("claim", f"it holds no evidence of a kind that suits this {subject}")


def check_evidence(subject: Subject, evidence: Json, context: Context) -> Claim:
    """Check a certificate, or a strategy whose header this is."""
    proof = proof_for(evidence, subject.kind)
    marked = [mark.partition("=")[0] for mark in proof.marks.split() if "about=" not in mark]
    only(evidence, " ".join(["trick", "game", *marked, proof.keys]))
    claim = proof.check(subject, evidence, context)
    is_a_table = proof.name == "named table" or evidence.get("format") == "synth-strategy"
    if context.asked is not None and not (is_a_table or proof.name == "limit"):
        numbers = claim.argument or {}
        if proof.module in ("tricks/matchings", "tricks/runs"):
            numbers = argument_of_trick(subject.rules, evidence, claim)
        claim = claim._replace(argument={**numbers, "proof": proof.name})
    if "success_rate" in evidence:
        require_share(claim, evidence["success_rate"])
    if "partial_table" in evidence:
        claim = with_partial_table(claim, named_table(subject, evidence["partial_table"], context))
    return claim


def require_share(claim: Claim, stated: float | None) -> None:
    """See that a table serves the share of the situations that it states, if it states one."""
    rate = (claim.served or 0) / (claim.hands or 1)
    complaint = f"the table serves a share of {rate}, not {stated}"
    require(stated is None or isclose(rate, stated), "claim", complaint)


def check_limit(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Check both sides of a limit."""
    sides = {}
    for verdict, deck in decks_of_limit(certificate, subject.smallest_deck or 1).items():
        side = certificate[verdict]
        at_deck = subject.with_deck(deck)
        is_as_expected = side["claim"] == verdict and at_deck.is_stated_by(side)
        require(is_as_expected, "claim", f"the {verdict} side is about another game")
        sides[deck] = check_evidence(at_deck, side, context)
    require(certificate.get("unbounded", True) is True, "claim", "unbounded can only be true")
    return limit_from(subject, sides, "unbounded" in certificate)


def check_face_up(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Check a certificate for the same trick with all its cards face up.

    Theorem. That trick's strategy serves this one too, since the assistant need not turn any over.
    """
    face_up = TrickSubject(subject.about["trick"] | {"face_down": False})
    inner = certificate["face_up"]
    is_as_expected = subject.rules.face_down and face_up.is_stated_by(inner)
    complaint = "the possible side is about another game"
    require(is_as_expected and inner["claim"] == "possible", "claim", complaint)
    return gathered(subject.claim("possible"), [check_evidence(face_up, inner, context)])


def check_piece(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Check a refutation of just the situations that are listed under `among`."""
    inner = dict(certificate)
    piece = NarrowedSubject(subject, among=set(from_json(as_list(inner.pop("among")))))
    claim = check_evidence(piece, inner, replace(context, asked=None))
    with context.playing(subject.as_game(context), only=()) as game:
        hands = len(set(game.situations()))
    figures = sizes_of(subject, hands, context)
    return subject.claim(
        "impossible", violator=claim.violator, unchecked=claim.unchecked, **figures
    )


def check_counting_and_drat(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Check two refutations of one face-down trick."""
    parts = [
        check(subject, certificate, context) for check in (check_counting, check_face_down_drat)
    ]
    return gathered(parts[0], parts)


def check_named_table(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Check that the named file holds a whole strategy."""
    claim = named_table(subject, certificate["table"], context)
    complaint = f"{certificate['table']} is not a whole strategy for this game"
    require(claim.verdict == "possible", "claim", complaint)
    return claim._replace(how="")


def named_table(subject: Subject, name: Json, context: Context) -> Claim:
    """Check the strategy in a file that a certificate names, which must be for this very game."""
    if name in context.unsaved:
        claim: Claim = context.faster["form"](subject, context.unsaved[name], context)
    else:
        context = replace(context, path=file_in(context.path.parent, name), partial=False)
        header = document_in(context, subject.about)
        is_fitting = header["format"] == "synth-strategy" and subject.is_stated_by(header)
        require(is_fitting, "claim", f"{name} is not a whole strategy for this game")
        claim = check_evidence(subject, header, context)
    require(claim.check != "sampled", "claim", f"{name} can only be sampled, which proves nothing")
    return claim


def with_partial_table(claim: Claim, table: Claim) -> Claim:
    """Add to a refutation how many situations a partial strategy serves."""
    require(table.served != table.hands, "claim", "the partial table serves every situation")
    served = max(table.served or 0, claim.served or 0)
    return gathered(claim._replace(hands=table.hands, served=served), [claim, table])


OF_A_TABLE = "format version cards partial success_rate"
OF_A_FLOW = "served flow packings"
PROOFS = (
    Proof(
        "limit",
        "claim=limit",
        "lower upper unbounded possible impossible",
        "a strategy serves every smaller deck",
        "limits",
        check_limit,
    ),
    Proof(
        "named table",
        "claim=possible table",
        "",
        "that of the table's own kind",
        "proofs",
        check_named_table,
    ),
    Proof(
        "piece",
        "claim=impossible general=True among",
        "cnf drat classes blocks violator",
        "a strategy serves any of the situations",
        "games/narrowing",
        check_piece,
    ),
    Proof(
        "DRAT for any game",
        "claim=impossible general=True drat",
        "cnf partial_table",
        "the formula says what the game does; unit propagation",
        "games/formulas",
        check_game_drat,
    ),
    Proof(
        "classes",
        "claim=impossible general=True classes violator",
        "partial_table",
        "the classes need more guesses than there are",
        "games/parts",
        check_parts,
    ),
    Proof(
        "blocks",
        "claim=impossible general=True blocks violator",
        "partial_table",
        "the blocks cannot serve all their situations",
        "games/parts",
        check_parts,
    ),
    Proof(
        "crowd",
        "claim=impossible general=True violator",
        "partial_table",
        "the pigeonhole principle",
        "games/crowds",
        check_crowd,
    ),
    Proof(
        "flow of a card game",
        "about=cards claim=possible orbits",
        "",
        "a fractional matching rounds to a whole one",
        "cards/flows",
        check_card_flow,
    ),
    Proof(
        "violator of a card game",
        "about=cards claim=impossible orbits violator",
        "served partial_table",
        "the pigeonhole principle",
        "cards/flows",
        check_card_violator,
    ),
    Proof(
        "commuting magician",
        "about=cards claim=possible commuting",
        "",
        "one situation stands for its orbit",
        "cards/commuting",
        check_commuting,
    ),
    Proof(
        "magician by order",
        "about=cards claim=possible by_order",
        "",
        "a template stands for all the values that are like it",
        "cards/by_order",
        check_by_order,
    ),
    Proof(
        "shares",
        "about=cards claim=possible shares",
        "",
        "a fractional matching rounds to a whole one",
        "cards/shares",
        check_shares,
    ),
    Proof(
        "counting on templates",
        "about=cards claim=impossible weights violator",
        "held partial_table",
        "the situations need more guesses than there are",
        "cards/counting",
        check_card_count,
    ),
    Proof(
        "listed sights",
        "about=cards claim=impossible sights violator",
        "partial_table",
        "the pigeonhole principle",
        "cards/trapped",
        check_trapped,
    ),
    Proof(
        "places",
        "about=trick claim places",
        "violator packings partial_table",
        "equal shares round to a matching; the pigeonhole principle",
        "tricks/runs",
        check_places,
    ),
    Proof(
        "face-up floor",
        "about=trick claim=possible face_up",
        "",
        "the assistant need not turn a card over",
        "proofs",
        check_face_up,
    ),
    Proof(
        "construction",
        "about=trick claim=possible construction",
        "",
        "Mulcahy's construction",
        "tricks/counting",
        check_construction,
    ),
    Proof(
        "counting and DRAT",
        "about=trick claim=impossible counting drat",
        "cnf",
        "those of both",
        "proofs",
        check_counting_and_drat,
    ),
    Proof(
        "counting",
        "about=trick claim=impossible counting",
        "partial_table",
        "the inequality of Moon and Moser, or Razborov's theorem",
        "tricks/counting",
        check_counting,
    ),
    Proof(
        "squares",
        "about=trick claim=impossible squares",
        "partial_table",
        "a sum of squares is not negative",
        "tricks/squares",
        check_squares,
    ),
    Proof(
        "DRAT for a face-down trick",
        "about=trick claim=impossible drat",
        "cnf partial_table",
        "the formula says what the trick does; unit propagation",
        "tricks/formulas",
        check_face_down_drat,
    ),
    Proof(
        "Hall violator",
        "about=trick claim=impossible violator",
        f"{OF_A_FLOW} partial_table",
        "the pigeonhole principle",
        "tricks/matchings",
        check_violator,
    ),
    Proof(
        "flow",
        "about=trick claim=possible flow",
        OF_A_FLOW,
        "a fractional matching rounds to a whole one",
        "tricks/matchings",
        check_whole_flow,
    ),
    Proof(
        "moves and answers",
        "format=synth-strategy moves",
        "version answers partial success_rate orbits symmetries suits",
        "none: every situation is played",
        "games/reference",
        check_game_file,
    ),
    Proof(
        "table of a card game",
        "about=cards format=synth-strategy kind=cards",
        "version suits by_suit partial success_rate",
        "none: every row is played",
        "cards/tables",
        check_card_file,
    ),
    Proof(
        "hiding rule of a card game",
        "about=cards format=synth-strategy rule orders",
        "version words hand suits",
        "no set leaves too many candidates",
        "cards/rule_files",
        check_card_rule,
    ),
    Proof(
        "hiding rule",
        "about=trick format=synth-strategy rule",
        "version words",
        "no set leaves too many candidates",
        "tables/hiding_rules",
        check_rule_file,
    ),
    Proof(
        "rows",
        "about=trick format=synth-strategy rows",
        f"{OF_A_TABLE} symmetry",
        "none: every row is played, or one for each orbit under the shifts",
        "tables/rows",
        check_rows_file,
    ),
    Proof(
        "coded table",
        "about=trick format=synth-strategy kind=table",
        OF_A_TABLE,
        "none: every row is played",
        "tables/coded",
        check_coded_file,
    ),
    Proof(
        "cyclic table",
        "about=trick format=synth-strategy kind=cyclic",
        OF_A_TABLE,
        "the shifts of a row make up its orbit",
        "tables/cyclic",
        check_cyclic_file,
    ),
    Proof(
        "layers",
        "about=trick format=synth-strategy kind=face-down",
        f"{OF_A_TABLE} spares group",
        "every set of groups holds a covered one",
        "tables/layers",
        check_layer_file,
    ),
    Proof(
        "orbits of free sets",
        "about=trick format=synth-strategy kind=face-down-orbits",
        f"{OF_A_TABLE} spares group modulus multiplier",
        "no free set sells more guesses than it has",
        "tables/affine",
        check_affine_file,
    ),
)
