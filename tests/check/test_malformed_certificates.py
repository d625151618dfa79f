"""A value of the wrong type, anywhere in a certificate, is refused without a traceback."""

import json
import shutil

import pytest
from forgeries import OF_EVERY_TYPE, places_in, with_value
from places import SAMPLES

import synth
from synth import SynthError


def status_of(path):
    try:
        return synth.verify(path).exit_status
    except SynthError:
        return 2


@pytest.mark.parametrize(
    "name",
    [
        "v1/cases.json",
        "v1/ends.json",
        "v1/face-down.json",
        "v1/floor.json",
        "v1/heckler.json",
        "v1/limit.json",
        "v1/proof.json",
        "v1/squares.json",
        "v1/triangles.json",
        "bare_orders/refuted_by_count.json",
    ],
)
def test_a_value_of_another_type_is_refused(name, tmp_path):
    original = SAMPLES.parent / name
    shutil.copytree(original.parent, tmp_path, dirs_exist_ok=True)
    document = json.loads(original.read_text())
    spoiled = tmp_path / "spoiled.json"
    accepted = []
    for path, value in list(places_in(document))[1:]:
        for other in OF_EVERY_TYPE:
            may_be_null = path[:2] == ("squares", "forms") and len(path) == 4
            if type(other) is not type(value) and not (other is None and may_be_null):
                spoiled.write_text(json.dumps(with_value(document, path, other)))
                if status_of(spoiled) not in (1, 2):
                    accepted.append((path, other))
    assert not accepted
