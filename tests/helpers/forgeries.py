"""Change each part of a document in turn, as a forger might."""

import copy


def places_in(value, path=()):
    items = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value[:2])
        if isinstance(value, list)
        else ()
    )
    yield path, value
    for key, item in items:
        yield from places_in(item, (*path, key))


def mutations(document):
    """Each field made nonsense, and each object given a field too many."""
    for path, value in places_in(document):
        wrong = (
            [value | {"served": 999}, value | {"extra": 1}]
            if isinstance(value, dict)
            else ["x", -7]
        )
        for other in wrong + ([value + 2**32] if type(value) is int else []):
            holder = root = {"": copy.deepcopy(document)}
            *above, last = ("", *path)
            for key in above:
                holder = holder[key]
            holder[last] = other
            yield path, root[""]


def numbers_in(value):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in items:
        if isinstance(item, dict | list):
            yield from numbers_in(item)
        elif isinstance(item, int) and key != "version":
            yield value, key


OF_EVERY_TYPE = [None, True, 1, 1.5, "", [], [None], {}]


def with_value(document, path, value):
    spoiled = holder = copy.deepcopy(document)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return spoiled
