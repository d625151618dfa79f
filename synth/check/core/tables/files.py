"""Read each kind of a trick's strategy from its file, have it checked, and state what it serves."""

import io
from typing import Any

from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.documents import split_off_rows, text_in
from synth.check.core.pacing import Pace
from synth.check.core.subjects import Subject
from synth.check.core.tables.affine import check_free_sets
from synth.check.core.tables.arrays import ArrayFile
from synth.check.core.tables.coded import CodedTable, count_hidden_places, play_coded_table
from synth.check.core.tables.coded_orbits import play_coded_orbits
from synth.check.core.tables.csv_rows import CsvTable
from synth.check.core.tables.cyclic import play_orbits
from synth.check.core.tables.hiding_rules import check_hiding_rule
from synth.check.core.tables.layers import check_layers
from synth.check.core.tables.rows import json_rows, play_rows
from synth.check.core.tricks.rules import TrickRules
from synth.errors import SynthError
from synth.reading import Json, only

ROW_BY_ROW = "every row was played"
ORBIT_BY_ORBIT = "one row was played for each orbit under the shifts"


def rules_for_table(subject: Subject, header: Json) -> TrickRules:
    """Check what the header of any table may say, and return the rules of its trick."""
    only(
        header.get("cards", {}), "suit_order major lowest_rank suits ranks"
    )  # These change nothing.
    if not isinstance(header.get("partial", False), bool):
        raise SynthError("partial must be true or false")
    if subject.rules.hand == 1:
        raise SynthError("a table of rows is not supported with --hand 1")
    return subject.rules


def claim_of_table(subject: Subject, partial: bool, served: int, hands: int, **more: Any) -> Claim:
    """State that a table serves so many situations."""
    return subject.claim("partial" if partial else "possible", served=served, hands=hands, **more)


def check_rows_file(subject: Subject, header: Json, context: Context) -> Claim:
    """Check a table whose rows are written out, as .json or .csv."""
    rules = rules_for_table(subject, header)
    if header["rows"] != [] or header.get("symmetry") not in (None, "cyclic"):
        raise SynthError(f"{context.path} has no list of rows, or a symmetry that is not cyclic")
    if "text" in context.faster:
        return context.faster["text"](subject, header, context)  # type: ignore[no-any-return]
    text = text_in(context.path)
    is_cyclic = header.get("symmetry") == "cyclic"
    if context.path.suffix.lower() == ".csv":
        table = CsvTable(rules, context.path.name, io.StringIO(text))
        rows = table.rows(Pace("playing the rows", len(text), context.tick))
        is_cyclic = table.is_cyclic
    else:
        rows = json_rows(rules, split_off_rows(text)[1], context.tick)
    partial = header.get("partial", False)
    hands = rules.count_situations()
    if is_cyclic:
        return claim_of_cyclic(subject, partial, play_orbits(rules, rows), hands)
    served = play_rows(rules, rows, partial)
    return claim_of_table(subject, partial, served, hands, check="exhaustive", how=ROW_BY_ROW)


def coded_table_in(file: ArrayFile, rules: TrickRules, hands: int) -> CodedTable:
    """Read the codes for so many hands, and their moves."""
    codes = file.vector("codes", hands * rules.rows_per_hand)
    return CodedTable(
        rules, codes, file.rows("places", rules.places), file.rows("turns", rules.places)
    )


def check_coded_file(subject: Subject, header: Json, context: Context) -> Claim:
    """Check an .npz file that has a move for each situation."""
    rules = rules_for_table(subject, header)
    file = ArrayFile(context)
    file.require_just(["codes", "places", "turns"])
    table = coded_table_in(file, rules, rules.ranked(rules.hand))
    return check_coded(subject, table, header.get("partial", False), context)


def check_coded(subject: Subject, table: CodedTable, partial: bool, context: Context) -> Claim:
    """Check such a table, and its balance if that was asked for."""
    served, hands = play_coded_table(table, partial, context)
    claim = claim_of_table(subject, partial, served, hands, check="exhaustive", how=ROW_BY_ROW)
    if context.asked and context.asked.get("balanced"):
        return claim._replace(hidden_places=count_hidden_places(table))
    return claim


def check_cyclic_file(subject: Subject, header: Json, context: Context) -> Claim:
    """Check an .npz file that has a move for each orbit under the shifts."""
    rules = rules_for_table(subject, header)
    file = ArrayFile(context)
    file.require_just(["codes", "places", "turns", "steps"])
    steps = file.vector("steps", most=rules.ranked(rules.hand))
    rows, hands = play_coded_orbits(coded_table_in(file, rules, len(steps)), steps, context)
    return claim_of_cyclic(subject, header.get("partial", False), rows, hands)


def claim_of_cyclic(subject: Subject, partial: bool, rows: int, hands: int) -> Claim:
    """State that a cyclic table of so many rows serves every situation."""
    return claim_of_table(
        subject, partial, hands, hands, rows=rows, check="exhaustive", how=ORBIT_BY_ORBIT
    )


def check_layer_file(subject: Subject, header: Json, context: Context) -> Claim:
    """Check a face-down table in layers."""
    rules = rules_for_table(subject, header)
    file = ArrayFile(context)
    file.require_just(f"layer{up}" for up in range(rules.hand))
    layers = [file.columns(f"layer{up}", up + 4) for up in range(rules.hand)]
    partial = header.get("partial", False)
    served = check_layers(rules, header, layers, partial, context.tick)
    how = "every set of groups was tried"
    return claim_of_table(subject, partial, served, rules.count_situations(), how=how)


def check_affine_file(subject: Subject, header: Json, context: Context) -> Claim:
    """Check a face-down table of orbits."""
    rules = rules_for_table(subject, header)
    if not 4 <= rules.hand <= 6:
        raise SynthError("a table of orbits is for a hand of 4 to 6")
    file = ArrayFile(context)
    sizes = range(2, rules.hand)
    file.require_just(f"{name}{size}" for name in ("free", "prices") for size in sizes)
    free = {size: file.columns(f"free{size}", size) for size in sizes}
    prices = {size: file.vector(f"prices{size}", len(free[size])) for size in sizes}
    check_free_sets(rules, header, free, prices, context)
    hands = rules.count_situations()
    how = "no free set sells more guesses than it has"
    return claim_of_table(subject, header.get("partial", False), hands, hands, how=how)


def check_rule_file(subject: Subject, header: Json, context: Context) -> Claim:
    """Check a hiding rule."""
    rules = rules_for_table(subject, header)
    if "text" in context.faster:
        return context.faster["text"](subject, header, context)  # type: ignore[no-any-return]
    check_hiding_rule(rules, header, context)
    return subject.claim("possible", how="no set leaves too many candidates")
