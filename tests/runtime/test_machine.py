"""A damaged cache, a full disk, other threads and other code pages."""

import json
import os
import resource
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from places import CARD_GAMES

import synth

SYNTH = [sys.executable, "-m", "synth"]
KERNEL = """
from synth.runtime.jit import kernel

@kernel
def double(number):
    return 2 * number

print(double(21))
"""


def test_a_damaged_cache_is_compiled_again(tmp_path):
    (tmp_path / "k.py").write_text(KERNEL)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def run():
        return subprocess.check_output([sys.executable, tmp_path / "k.py"], env=environment)

    run()
    [index] = tmp_path.rglob("*.nbi")
    [data] = tmp_path.rglob("*.nbc")
    data.write_bytes(data.read_bytes()[:100])
    assert run() == b"42\n" and data.stat().st_size > 100
    index.write_bytes(b"")
    assert run() == b"42\n" and index.stat().st_size
    index.unlink()
    index.mkdir()  # Even the superuser cannot write to that.
    assert run() == b"42\n"


def test_two_threads_leave_the_process_as_it_was(capsys):
    first_is_in, second_is_in, first_is_out = (threading.Event() for _ in range(3))

    class Waits(synth.Game):
        def __init__(self, first):
            (first_is_in if first else second_is_in).set()
            assert (second_is_in if first else first_is_out).wait(20)
            print("from the rules")

        def situations(self):
            return [0]

        def moves(self, situation):
            return [0]

        def answers(self, situation, sight):
            return [0]

    def solve(**settings):
        return synth.solve(synth.load_game(Waits, **settings))

    before = (sys.stdout, resource.getrlimit(resource.RLIMIT_DATA))
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(solve, first=1)
        assert first_is_in.wait(20)
        print("from the caller")
        second = pool.submit(solve, first=0)
        assert first.result().verdict == "possible"
        first_is_out.set()
        assert second.result().verdict == "possible"
    assert (sys.stdout, resource.getrlimit(resource.RLIMIT_DATA)) == before
    assert capsys.readouterr().out == "from the caller\n"


def test_a_proof_that_could_not_be_written_gives_the_disks_error():
    words = "solve --game intruder --set hand=4 --set given=2 --deck 7 --engine sat"
    ran = subprocess.run(
        [*SYNTH, *words.split()],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert ran.returncode == 2 and "File too large" in ran.stderr


def test_redirected_output_is_utf_8_whatever_the_code_page():
    game = f"{CARD_GAMES}:MissingSuit"
    command = [*SYNTH, "limit", "--game", game, "--set", "seats=2", "--format", "markdown"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "∞" in printed.decode("utf-8")


class Deep(synth.Game):
    def __init__(self, n):
        self.n = n

    def situations(self):
        value = ()
        for _ in range(self.n):
            value = (value,)
        return [value]

    def moves(self, situation):
        return [0]

    def answers(self, situation, sight):
        return [situation]


@pytest.mark.parametrize(
    ("levels", "name", "limit"),
    [(200_000, "t.json", 400), (398, "t.json", 400), (250, "t.csv", 150)],
)
def test_a_value_that_could_not_be_read_back_is_refused(levels, name, limit, tmp_path):
    with pytest.raises(synth.TooLargeError, match=f"{limit} levels"):
        synth.solve(Deep(levels), output=tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("levels", "name"), [(250, "t.json"), (140, "t.csv")])
def test_a_deep_value_within_the_limits_is_read_back(levels, name, tmp_path):
    synth.solve(Deep(levels), output=tmp_path / name)
    assert synth.verify(tmp_path / name, Deep(levels)).valid


def test_a_sight_with_more_cards_than_a_play_is_refused(cli):
    row = {"sight": [{"card": number} for number in range(300)], "answers": []}
    header = {"format": "synth-certificate", "version": 1, "claim": "possible"}
    game = {"name": "added", "set": {"deck": 8, "k": 2}}
    Path("c.json").write_text(json.dumps(header | {"game": game, "commuting": [row]}))
    assert "too large: 300 cards in a sight" in cli("verify c.json").err


def test_a_partial_search_that_ends_before_any_table_says_so(cli):
    outcome = cli("solve --game coins --set n=9 --partial --time-limit 1e-9")
    assert "There is no partial table, since the time limit" in outcome.out
