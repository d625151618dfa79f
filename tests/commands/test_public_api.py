"""What has been released keeps working. public_api.json records it: add to that file, never cut."""

import inspect
import json
import shutil
from pathlib import Path

import pytest
from places import ALL_SAMPLES

import synth
from synth.cli.main import synth as commands

RELEASED = json.loads((ALL_SAMPLES.parent / "public_api.json").read_text())


def parameters(function):
    return [
        [p.name, p.kind.name, "required" if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


def keys_of(value, prefix=""):
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, prefix)}
    items = value.items() if isinstance(value, dict) else ()
    return {key for k, item in items for key in [prefix + k, *keys_of(item, f"{prefix}{k}.")]}


@pytest.mark.parametrize("name", RELEASED["library"])
def test_released_calls_still_bind(name):
    assert name in synth.__all__
    if released := RELEASED["library"][name]:
        now = parameters(getattr(synth, name))
        for place, (parameter, kind, default) in enumerate(released):
            same = [p for p in now if p[:2] == [parameter, kind] and default in ("required", p[2])]
            assert same and (kind != "POSITIONAL_OR_KEYWORD" or now[place] in same), parameter
        old = {parameter for parameter, *_ in released}
        assert not [p for p in now if p[0] not in old and p[2] == "required" and "VAR" not in p[1]]


@pytest.mark.parametrize("name", RELEASED["flags"])
def test_released_flags_are_still_taken(name):
    flags = {flag for option in commands.commands[name].params for flag in option.opts}
    assert flags >= set(RELEASED["flags"][name])


@pytest.mark.parametrize("command", RELEASED["json"])
def test_released_keys_are_still_printed(command, cli):
    Path("overloaded.csv").write_text("hand,hide\n0 1,1\n0 2,2\n0 3,3\n1 2,1\n1 3,1\n2 3,2\n")
    shutil.copy(ALL_SAMPLES / "v1" / "game.json", "game.json")
    assert keys_of(cli(f"{command} --json").json) >= set(RELEASED["json"][command])


@pytest.mark.parametrize("call", RELEASED["attributes"])
def test_released_attributes_are_still_there(call):
    value = eval(call, {"synth": synth})
    assert [name for name in RELEASED["attributes"][call] if not hasattr(value, name)] == []
