"""The compiled check of large tables must agree with the one on arrays, on good and spoiled tables."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import synth
from synth import Trick
from synth.check.core.tricks.rules import TrickRules
from synth.check.entry import check
from synth.check.fast import large_tables, tables
from synth.errors import FaultError
from synth.runtime.watch import Watch

TRICKS = [
    Trick(8, 3),
    Trick(12, 4),
    Trick(11, 5, hidden=2),
    Trick(11, 4, layout="circle"),
    Trick(9, 4, layout="reversible"),
    Trick(7, 4, layout="pile"),
    Trick(12, 3, layout="inline"),
    Trick(12, 3, rotations=2),
]


@pytest.fixture(scope="module", params=TRICKS, ids=str)
def form(request):
    return synth.solve(request.param, engine="ortools").strategy.form()


def is_valid(form, codes):
    try:
        check(form._replace(codes=codes), Watch(), form.trick)
    except FaultError:
        return False
    return True


@settings(max_examples=40)
@given(data=st.data())
def test_it_confirms_just_the_valid_tables(form, data):
    codes = form.codes.astype(np.uint16)
    rows = st.integers(0, len(codes) - 1)
    edits = data.draw(st.dictionaries(rows, st.integers(0, len(form.places)), max_size=2))
    for row, code in edits.items():
        codes[row] = code
    with pytest.MonkeyPatch.context() as patch:
        # Short blocks go to both records, and start at every kind of hand.
        patch.setattr(large_tables, "ROWS_AT_ONCE", data.draw(st.integers(7, 60)))
        confirmed = large_tables.sights_all_differ(
            TrickRules(form.trick.to_dict()), codes, form.places.astype(int), form.turns, Watch()
        )
    assert confirmed == is_valid(form, codes)
    assert confirmed or edits


def test_a_large_table_goes_to_it_and_a_fault_is_still_named(monkeypatch):
    form = synth.solve(Trick(8, 3)).strategy.form()
    monkeypatch.setattr(tables, "MANY_ROWS", 1)
    spoiled = form.codes.copy()
    spoiled[5] = spoiled[5] % (len(form.places) - 1) + 1
    with pytest.raises(FaultError, match="share the display"):
        check(form._replace(codes=spoiled), Watch(), form.trick)
    monkeypatch.delattr(tables, "play_all")
    assert is_valid(form, form.codes)


def test_a_large_table_may_hide_only_the_places_that_the_trick_allows(monkeypatch):
    ends = Trick(7, 3, hide="ends")
    allowed = synth.solve(ends).strategy.form()
    any_place = synth.solve(Trick(7, 3)).strategy.form()
    monkeypatch.setattr(tables, "MANY_ROWS", 1)
    with pytest.raises(FaultError, match="hide"):
        check(any_place._replace(trick=ends), Watch(), ends)
    monkeypatch.delattr(tables, "play_all")
    assert is_valid(allowed, allowed.codes)
