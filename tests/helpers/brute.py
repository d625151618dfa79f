"""The game played out in full, straight from its rules. Only a Trick's fields come from synth."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations, permutations, product

import networkx as nx
from hypothesis import strategies as st
from pysat.solvers import Solver
from scipy.optimize import milp

from synth import Trick


def hands(trick):
    cards = sorted([*range(trick.deck)] * trick.copies + [trick.deck] * trick.jokers)
    return sorted(set(combinations(cards, trick.hand)))


def hidings(trick, hand):
    """The distinct (hidden, shown) splits of a hand."""
    n = trick.hand
    named = {
        None: range(n),
        "ends": (0, n - 1),
        "lowest": (0,),
        "highest": (n - 1,),
        "middle": (n // 2,),
    }
    places = named.get(trick.hide) or [int(p) - 1 for p in trick.hide.split(",")]
    return sorted(
        {
            (tuple(hand[p] for p in pick), tuple(c for p, c in enumerate(hand) if p not in pick))
            for pick in combinations(places, trick.hidden)
        }
    )


def situations(trick):
    """Each situation, as its hand, its secret and the splits open to the assistant."""
    for hand, secret in product(hands(trick), range(trick.secret)):
        splits = hidings(trick, hand)
        for choice in [[split] for split in splits] if trick.chooser == "audience" else [splits]:
            yield hand, secret, choice


def sights(trick, laid):
    n, found = len(laid), {tuple(laid)}
    for _ in range(trick.swaps):
        for row, (i, j) in product(list(found), combinations(range(n), 2)):
            if (
                trick.swap_kind == "any"
                or j - i == 1
                or (trick.layout in ("circle", "necklace") and j - i == n - 1)
            ):
                swapped = list(row)
                swapped[i], swapped[j] = row[j], row[i]
                found.add(tuple(swapped))
    return frozenset(min(readings(trick.layout, row)) for row in found)


def readings(layout, row):
    turned = [row[i:] + row[:i] for i in range(len(row))]
    return {
        "circle": turned,
        "necklace": turned + [other[::-1] for other in turned],
        "reversible": [row, row[::-1]],
        "pile": permutations(row),
    }.get(layout, [row])


@cache
def capacity(trick, shown):
    cards = shown + (-1,) * (trick.hidden if trick.layout == "inline" else 0)
    turns = list(product(range(trick.rotations), repeat=len(cards)))
    seen = {
        sights(trick, tuple(zip(p, t, strict=True))) for p in permutations(cards) for t in turns
    }
    if not trick.swaps:
        return len(seen) * trick.guesses
    if trick.guesses > 1:
        # Each sight lets so many of the chosen orders through.
        orders = {
            min(readings(trick.layout, tuple(zip(p, t, strict=True))))
            for p in permutations(cards)
            for t in turns
        }
        reach = [[sight in sights(trick, order) for order in orders] for sight in orders]
        ones = [1] * len(orders)
        return round(
            -milp([-1] * len(orders), integrality=ones, constraints=(reach, 0, trick.guesses)).fun
        )
    rivals = nx.Graph((a, b) for a, b in product(seen, seen) if a & b)
    rivals.remove_edges_from(list(nx.selfloop_edges(rivals)))
    parts = (nx.complement(rivals.subgraph(part)) for part in nx.connected_components(rivals))
    return sum(nx.max_weight_clique(part, weight=None)[1] for part in parts)


def most_served(trick):
    """The largest matching, and the number of situations."""
    graph, everything = nx.DiGraph(), list(situations(trick))
    for number, (_, _, splits) in enumerate(everything):
        graph.add_edge("source", number, capacity=1)
        for _, shown in splits:
            lowest = tuple(sorted(set(shown)).index(card) for card in shown)
            graph.add_edge(number, shown, capacity=1)
            graph.add_edge(shown, "sink", capacity=capacity(trick, lowest))
    return nx.maximum_flow_value(graph, "source", "sink"), len(everything)


def works(trick, rows):
    """Whether the rows of a .json table are a whole strategy."""
    named, listed = {}, Counter()
    for row in rows:
        hand, hide, secret = tuple(row["hand"]), tuple(row["hide"]), row.get("secret", 0)
        up = tuple(sorted(card for card in row["show"] if card is not None))
        shown = dict(hidings(trick, hand)).get(hide)
        if shown is None:
            return False
        if not (Counter(up) <= Counter(shown) if trick.face_down else up == shown):
            return False
        listed[hand, secret, hide if trick.chooser == "audience" else None] += 1
        faces = [-1 if card is None else card for card in row["show"]]
        for sight in sights(
            trick, tuple(zip(faces, row.get("turns", [0] * len(faces)), strict=True))
        ):
            named.setdefault(sight, set()).add((hide, secret))
            if len(named[sight]) > trick.guesses:
                return False
    audience = trick.chooser == "audience"
    return listed == Counter((h, s, c[0][0] if audience else None) for h, s, c in situations(trick))


@st.composite
def small_tricks(draw):
    hand = draw(st.sampled_from([2, 3, 3, 4, 4, 4, 5]))
    hidden = draw(st.integers(2 if hand == 5 else 1, hand - 1))
    copies = draw(st.sampled_from([1, 1, 2, 3]))
    layouts = ["row", "circle", "necklace", "reversible", "pile", "row", "inline", "inline"]
    layout = draw(st.sampled_from(layouts[: 6 if hand == 5 else 8]))
    jokers = draw(st.sampled_from([0, 0, 0, 1, 2, 3]))
    swaps = draw(st.sampled_from([0, 0, 0, 1, 2]))
    places = draw(st.none() | st.lists(st.integers(1, hand), min_size=hidden, unique=True))
    return Trick(
        deck=draw(st.integers(max(-((jokers - hand) // copies), 1), 9 if copies == 1 else 6)),
        jokers=jokers,
        guesses=draw(st.sampled_from([1, 1, 1, 2, 3])),
        hand=hand,
        hidden=hidden,
        copies=copies,
        layout=layout,
        hide=places,
        swaps=swaps,
        swap_kind=draw(st.sampled_from(["adjacent", "any"])) if swaps else "adjacent",
        chooser=draw(st.sampled_from(["assistant", "assistant", "audience"])),
        rotations=1 if swaps and layout == "inline" and hand > 2 else draw(st.integers(1, 2)),
        secret=draw(st.sampled_from([1, 1, 2, 3])),
    )


def displays(trick, splits):
    """Every display open to the assistant, named by its lowest reading."""
    for _, shown in splits:
        cards = shown + (-1,) * (trick.hidden if trick.layout == "inline" else 0)
        for laid, turns in product(
            permutations(cards), product(range(trick.rotations), repeat=len(cards))
        ):
            yield min(
                sights(
                    replace(trick, swaps=0, swap_kind="adjacent"),
                    tuple(zip(laid, turns, strict=True)),
                )
            )


def strategies(trick):
    """Every strategy, as a display for each of the `situations`."""
    choices = [sorted(set(displays(trick, splits))) for _, _, splits in situations(trick)]
    seen = {display: sights(trick, display) for row in choices for display in row}

    def extend(chosen, taken):
        if len(chosen) == len(choices):
            yield chosen
            return
        for display in choices[len(chosen)]:
            if not taken & seen[display]:
                yield from extend((*chosen, display), taken | seen[display])

    return extend((), frozenset())


def has_cyclic_strategy(trick):
    """Match orbits of situations to orbits of displays of the same size."""
    graph, shifts = nx.Graph(), range(trick.deck)

    def shift(cards, by):
        return tuple(sorted((card + by) % trick.deck for card in cards))

    def turn(display, by):
        return min(
            sights(trick, tuple((c if c < 0 else (c + by) % trick.deck, t) for c, t in display))
        )

    wanted = set()
    for hand, secret, splits in situations(trick):
        pick = splits[0][0] if trick.chooser == "audience" else ()
        orbit = frozenset((shift(hand, by), shift(pick, by), secret) for by in shifts)
        if orbit not in wanted:
            wanted.add(orbit)
            graph.add_node(orbit)
            images = (frozenset(turn(d, by) for by in shifts) for d in set(displays(trick, splits)))
            graph.add_edges_from((orbit, image) for image in images if len(image) == len(orbit))
    return len(nx.bipartite.hopcroft_karp_matching(graph, wanted)) == 2 * len(wanted)


def face_down_moves(trick, splits):
    """Each way to hide definite cards and lay out the rest, any of them face down."""
    for hide, shown in splits:
        cards = shown + (-1,) * (trick.hidden if trick.layout == "inline" else 0)
        lying = [list(product({card, -1}, range(trick.rotations))) for card in cards]
        for laid in {order for row in product(*lying) for order in permutations(row)}:
            yield hide, laid


def face_down_moves_read_rightly(trick, splits, secret, magician):
    """The moves whose hidden cards the magician, a dict of sights, names after every heckle."""
    return [
        (hide, laid)
        for hide, laid in face_down_moves(trick, splits)
        if all((hide, secret) in magician.get(sight, ()) for sight in sights(trick, laid))
    ]


def has_face_down_strategy(trick):
    """Ask a solver for a move in each situation, such that no sight must name too much.

    It gives None if the solver does not settle that soon.
    """
    variables, named = {}, {}

    def variable(*key):
        return variables.setdefault(key, len(variables) + 1)

    with Solver("minicard") as solver:
        for number, (_, secret, splits) in enumerate(situations(trick)):
            moves = list(face_down_moves(trick, splits))
            solver.add_clause([variable(number, move) for move in moves])
            for hide, laid in moves:
                for sight in sights(trick, laid):
                    names = variable(sight, hide, secret)
                    named.setdefault(sight, set()).add(names)
                    solver.add_clause([-variable(number, (hide, laid)), names])
        for names in named.values():
            solver.add_atmost(sorted(names), trick.guesses)
        solver.conf_budget(20_000)
        return solver.solve_limited()
