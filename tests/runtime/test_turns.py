"""Searches that take turns: the same one wins on any machine, and none outlives the race."""

import os
import time

import psutil
import pytest

from synth.errors import OutOfTimeError
from synth.runtime import turns
from synth.runtime.child import end_idle_children
from synth.runtime.turns import Search, take_turns
from synth.runtime.watch import Watch

YES = frozenset({"possible"})
NO = frozenset({"impossible"})


def pretend(steps, real_seconds, outcome):
    """Take so many steps, each an eighth of a second on the search's own clock."""
    for _ in range(steps):
        yield 0.125
        time.sleep(real_seconds)
    return outcome


def search(steps, outcome, real_seconds=0, start=0, aims=YES):
    return Search("pretending", pretend, (steps, real_seconds, outcome), start, aims)


@pytest.fixture(autouse=True)
def side_by_side_at_once(monkeypatch):
    monkeypatch.setattr(turns, "ALONE_SECONDS", 0)


@pytest.mark.parametrize("cores", [1, 3])
@pytest.mark.parametrize("slow", [0, 1])
def test_the_earliest_clock_wins_whatever_the_real_speed(cores, slow, monkeypatch):
    monkeypatch.setattr(turns, "cores", lambda: cores)
    real_seconds = [0, 0]
    real_seconds[slow] = 0.1
    searches = [search(4, "later", real_seconds[0]), search(3, "earlier", real_seconds[1])]
    assert take_turns(searches, Watch()) == (1, "earlier")


def test_a_tie_goes_to_the_first_search(monkeypatch):
    monkeypatch.setattr(turns, "cores", lambda: 2)
    searches = [search(2, "first", real_seconds=0.1), search(1, "second", start=0.125)]
    assert take_turns(searches, Watch()) == (0, "first")


def test_searches_may_give_up():
    assert take_turns([search(1, None), search(3, "found")], Watch()) == (1, "found")
    assert take_turns([search(1, None), search(2, None)], Watch()) is None


def test_a_search_for_the_other_verdict_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(turns, "cores", lambda: 2)
    searches = [search(1, None, real_seconds=3600, aims=NO), search(3, "found")]
    assert take_turns(searches, Watch()) == (1, "found")


def stall(folder):
    (folder / str(os.getpid())).touch()
    yield 0.01
    time.sleep(3600)


@pytest.mark.parametrize("ending", [OutOfTimeError, KeyboardInterrupt])
def test_no_child_outlives_an_interruption(ending, tmp_path, monkeypatch):
    def interrupt_once_both_run(doing, done, total):
        if len(list(tmp_path.iterdir())) < 2:
            return
        if ending is KeyboardInterrupt:
            raise KeyboardInterrupt
        watch.time_limit = watch.elapsed

    monkeypatch.setattr(turns, "cores", lambda: 2)
    end_idle_children()
    before = set(psutil.Process().children(recursive=True))
    watch = Watch(None, interrupt_once_both_run)
    with pytest.raises(ending):
        take_turns([Search("stalling", stall, (tmp_path,), 0, YES)] * 2, watch)
    assert set(psutil.Process().children(recursive=True)) <= before
