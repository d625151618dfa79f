"""A game as a networkx graph, and a picture of it."""

from collections.abc import Iterable, Mapping
from typing import Any

import networkx as nx

from synth.commands.solve import solve
from synth.errors import SynthError, TooLargeError
from synth.files.notation import Notation
from synth.game import Game, Value, answers_by_move
from synth.guard import GuardedGame, playing_rules, renew_allowance, require_room
from synth.guard.trick_size import size_of
from synth.hands import Display, Node, Situation, display_of
from synth.model.about import about, describe_game
from synth.runtime.extras import new_figure
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.trick import as_trick
from synth.values import text_of
from synth.words import roughly

MOST_EDGES, MOST_DRAWN = 5 * 10**6, 400
BLUE, RED, GREY = "#1f6fb2", "#c8442b", "#d0d0d0"


def graph(game: Game) -> "nx.Graph":
    """The bipartite graph of situations (`bipartite` 0) and the sights that their moves can give (1).

    For a trick, the nodes are hands, as `Situation`, and `Display`. For another game each is a pair,
    ("situation", value) or ("sight", value). `is_matching`, among the graph's attributes, says whether
    its strategies are just the matchings that cover every situation.

    >>> from synth import Trick
    >>> print(graph(Trick(8, 3)))
    Graph with 112 nodes and 336 edges
    """
    if not isinstance(game, Game):
        raise SynthError(f"expected a Trick or an instance of a Game, not {game!r:.60}")
    watch = Watch()
    if trick := as_trick(game):
        size = size_of(trick)
        edges = size.situations * size.moves
        if edges > MOST_EDGES:
            raise TooLargeError(f"too large: the graph of {trick} has {roughly(edges)} edges")
        require_memory(400 * edges, f"the graph of {trick}")
    rules = trick or GuardedGame(game, watch)
    require_room(rules, watch)
    with playing_rules(watch):
        return _listed_graph(game, rules, watch)


def _listed_graph(game: Game, rules: Game, watch: Watch) -> "nx.Graph":
    found = nx.Graph(game=game, is_matching=game.guesses == 1)
    right_answers = answers_by_move(rules)
    taken: dict[Value, Value] = {}
    edges = 0
    for situation in rules.situations():
        watch.tick("listing the graph")
        renew_allowance()
        found.add_node(top := _top(game, situation), bipartite=0)
        for move in rules.moves(situation):
            sights = list(rules.sights(situation, move))
            found.graph["is_matching"] &= len(sights) == 1
            for sight in sights:
                if answers := list(right_answers(situation, sight, move)):
                    found.add_node(bottom := _bottom(game, sight), bipartite=1)
                    found.add_edge(top, bottom)
                    found.graph["is_matching"] &= all(
                        taken.setdefault((sight, a), situation) == situation for a in answers
                    )
            if (edges := edges + len(sights)) > MOST_EDGES:
                raise TooLargeError(f"too large: the graph has over {MOST_EDGES:,} edges")
    return found


def _top(game: Game, situation: Value) -> Any:
    return situation if as_trick(game) else Node("situation", situation)


def _bottom(game: Game, sight: Value) -> Any:
    return display_of(sight, trick.rotations) if (trick := as_trick(game)) else Node("sight", sight)


def _label(node: Any) -> str:
    if isinstance(node, Situation):
        return (
            Notation(0).cards(node.hand)
            + "".join(f" pick={c}" for c in node.pick)
            + f" secret={node.secret}" * bool(node.secret)
        )
    return Notation(0).cards(*node) if isinstance(node, Display) else text_of(node.value)[:30]


def _marked(found: "nx.Graph", tops: list[Any]) -> tuple[list[Any], set[Any], str]:
    """The edges of a strategy or else the nodes of a violator, and what they show."""
    if found.graph["is_matching"]:
        matching = nx.bipartite.hopcroft_karp_matching(found, tops)
        if all(top in matching for top in tops):
            return [(top, matching[top]) for top in tops], set(), "possible. In blue, a strategy"
        crowd = set(tops) - nx.bipartite.to_vertex_cover(found, matching, tops)
        near = nx.node_boundary(found, crowd)
        plain = (
            (trick := as_trick(found.graph["game"]))
            and trick.secret == 1
            and trick.chooser != "audience"
        )
        above, below = ("hands", "displays") if plain else ("situations", "sights")
        return (
            [],
            crowd | near,
            f"impossible. In red, {len(crowd)} {above} that have {len(near)} {below} between them",
        )
    decision = solve(game := found.graph["game"])
    if not (strategy := decision.strategy):
        return [], set(), f"{decision.verdict}, though not by a matching argument"
    edges = []
    for situation in game.situations():
        for sight in game.sights(situation, strategy.move_in(situation)):
            edges.append((_top(game, situation), _bottom(game, sight)))
    return edges, set(), "possible. In blue, a strategy"


def draw(game: "Game | nx.Graph", matching: Mapping[Any, Any] | Iterable[Any] | None = None) -> Any:
    """A Matplotlib figure of a game's `graph`: with your matching, or else a strategy or a Hall violator."""
    found = game if isinstance(game, nx.Graph) else graph(game)
    if "is_matching" not in found.graph:
        raise SynthError("draw takes a game, or the graph that synth.graph made of one")
    if len(found) > MOST_DRAWN:
        raise TooLargeError(
            f"too large: the graph has {len(found):,} nodes, and {MOST_DRAWN} can be drawn"
        )
    sides = [
        [node for node, side in found.nodes(data="bipartite") if side == wanted]
        for wanted in (0, 1)
    ]
    if matching is None:
        edges, crowd, said = _marked(found, sides[0])
    else:
        edges = list(matching.items() if isinstance(matching, Mapping) else matching)
        crowd, said = set(), "in blue, the matching given"
        if not all(found.has_edge(*edge) for edge in edges):
            raise SynthError("the matching has a pair that is no edge of the graph")
    at = {
        node: ((place + 0.5) / len(side), -level)
        for level, side in enumerate(sides)
        for place, node in enumerate(side)
    }
    figure = new_figure(max(7.0, 0.2 * max(map(len, sides))), 2.8)
    axes = figure.subplots()
    inside = [(a, b) for a, b in found.edges if a in crowd and b in crowd]
    for some, colour, width in (
        (list(found.edges), GREY, 0.8),
        (inside, RED, 1.2),
        (edges, BLUE, 2),
    ):
        nx.draw_networkx_edges(found, at, some, width, colour, ax=axes)
    for side, align in zip(sides, ("bottom", "top"), strict=True):
        upright = sum(len(_label(node)) + 2 for node in side) < 12 * figure.get_figwidth()
        for node in side:
            style = {
                "color": RED if node in crowd else "black",
                "rotation": 0 if upright else 90,
                "parse_math": False,
            }
            axes.annotate(
                _label(node),
                at[node],
                (0, 3 if align == "bottom" else -3),
                textcoords="offset points",
                ha="center",
                va=align,
                size=9,
                **style,
            )
    stated = about(found.graph["game"])
    figure.suptitle(
        f"{describe_game(stated['game']) if 'game' in stated else found.graph['game']}: {said}",
        size=10,
        parse_math=False,
    )
    axes.set(xlim=(0, 1), ylim=(-1, 0))
    axes.set_axis_off()
    return figure
