"""The record of one cell: what was asked, the figures of its claim, and notes on the run.

No figure is ever taken from a record. It comes from the checked certificate, which must be about the
very trick or game that was asked, and the record must have just those keys with just those values.
The notes say how the answer was found, and nothing vouches for them.
"""

import json
import re

from synth.reading import Json, as_list, digest_of_json, only, parse_json, require, stored

NOTES = "format version provenance seconds check explanation reason trusted given cell"
OF_A_RUN = "name options status time_limit wall_seconds peak_mib evidence from code digest"
OPTIONS_OF: Json = {
    "solve": {"engine": "auto", "symmetry": None, "balanced": False, "partial": False, "seed": 0},
    "prove": {"seed": 0},
    "limit": {"seed": 0},
    "count": {"symmetry": None},
    "compare": {"seed": 0, "strategies": []},
}
"""The options of each command, besides those of its trick or game, with their defaults."""
UNRESTRICTED = {"scope": "all", "unrestricted": None, "conflict": None}
CLAIMING_KEYS = ("upper", "max_deck", "served", "success_rate", "count", "violator")
"""A record claims something if one of these is not null."""


def name_of_cell(command: str, options: Json, files: Json, code: Json) -> str:
    """Name a cell by what it asks, and by the digests of the user's files that it reads."""
    sizes = [f"{key}{stored(options[key])}" for key in ("deck", "hand") if key in options]
    readable = "-".join([command, *sizes])[:60]
    name = f"{readable}-{digest_of_json(stored([command, options, files]))[:16]}"
    has_modules = any(len(modules) > 1 for modules in code.values())
    return f"{name}-{digest_of_json(code)[:8]}" if has_modules else name


def seal_of(record: Json) -> str:
    """Compute the digest of a record, which covers all but the digest itself."""
    run = {key: value for key, value in record["cell"].items() if key != "digest"}
    return digest_of_json(record | {"cell": run})


def claims_something(result: Json) -> bool:
    """Say whether a result gives any verdict, bound or count."""
    if {result.get("verdict"), result.get("unrestricted")} - {None, "unknown"}:
        return True
    if any(result.get(key) is not None for key in CLAIMING_KEYS):
        return True
    if any(map(result.get, ("lower", "unbounded", "possible", "impossible", "strategies"))):
        return True
    return any(map(claims_something, result.get("results") or []))


def require_same(stated: Json, proved: Json) -> None:
    """See that a result has, besides its notes, just these keys with just these values."""
    for key in (proved | stated).keys() - NOTES.split():
        require(key in proved, "claim", f"{key:.60} has no meaning there")
        require(key in stated, "claim", f"{key} is missing")
    for key, value in stored(proved).items():
        # A file gives 1.0 back as 1. Comparing the texts tells true from 1.
        texts = [
            json.dumps(parse_json(json.dumps(each)), sort_keys=True)
            for each in (stated[key], value)
        ]
        require(
            texts[0] == texts[1],
            "claim",
            f"{key} is {stated[key]!r:.60}, and should be {value!r:.60}",
        )


def require_plain_notes(result: Json, seed: Json) -> None:
    """See that the notes have their forms, which leave no room for another figure."""
    provenance = only(result["provenance"], "versions engine seed")
    seconds = result.get("seconds", 0)
    amounts = only(seconds, "search check").values() if isinstance(seconds, dict) else [seconds]
    texts = [*as_list(result.get("explanation", [])), *as_list(result.get("trusted", []))]
    texts += [result.get("reason") or "", *only(result.get("given", {}), "lower upper").values()]
    has_form = {
        "format": result["format"] == "synth-result" and result["version"] in (1, 2),
        "seconds": all(map(is_amount, amounts)),
        "provenance.seed": provenance["seed"] in (seed, None),
        "provenance.engine": re.fullmatch(
            "(?!.*possible)[a-z-]{1,12}", provenance["engine"] or "-"
        ),
        "provenance.versions": all(
            re.fullmatch(r"[a-z-]{1,20} [0-9]+\.[0-9][\w.+]{0,40}", f"{library} {version}")
            for library, version in provenance["versions"].items()
        ),
        "a text": all(isinstance(text, str) for text in texts),
    }
    for name, holds in has_form.items():
        require(holds, "claim", f"{name} has the wrong form")


def is_amount(value: Json) -> bool:
    """Say whether this could be a time or an amount of memory."""
    return value is None or (type(value) in (int, float) and value >= 0)
