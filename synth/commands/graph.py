"""A game as a networkx graph, and a picture of it."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import networkx as nx

from synth.commands.solve import solve
from synth.errors import SynthError, TooLargeError
from synth.files.notation import Notation
from synth.rules.about import about, describe_game, situation_noun
from synth.rules.game import Game, Value, answers_by_move
from synth.rules.guard import GuardedGame, playing_rules, renew_allowance, require_room
from synth.rules.guard.trick_size import size_of
from synth.rules.hands import Display, Node, Situation, display_of
from synth.rules.notation import text_of
from synth.rules.trick import as_trick
from synth.runtime.extras import new_figure
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.words import roughly

MOST_EDGES = 5 * 10**6
BYTES_FOR_AN_EDGE = 400
MOST_DRAWN = 400
"""The most nodes that a picture may have."""
BLUE = "#1f6fb2"
RED = "#c8442b"
GREY = "#d0d0d0"
SHOWS_A_STRATEGY = "possible. In blue, a strategy"


class _Highlight(NamedTuple):
    """What a picture picks out of the graph."""

    caption: str
    blue_edges: Collection[Any] = ()
    red_nodes: Collection[Any] = ()


def graph(game: Game) -> "nx.Graph":
    """Return the bipartite graph of situations and the sights that their moves can give.

    A node's attribute `bipartite` is 0 for a situation and 1 for a sight. For a trick, the nodes
    are `Situation` and `Display`. For another game each is a pair, ("situation", value) or
    ("sight", value). The graph's attribute `is_matching` says whether the game's strategies are
    just the matchings that cover every situation.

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
        require_memory(BYTES_FOR_AN_EDGE * edges, f"the graph of {trick}")
    rules = trick or GuardedGame(game, watch)
    require_room(rules, watch)
    with playing_rules(watch):
        return _listed_graph(game, rules, watch)


def _listed_graph(game: Game, rules: Game, watch: Watch) -> "nx.Graph":
    # It is a matching if a sight has one guess, a move one sight, and a guess one situation.
    is_matching = game.guesses == 1
    situation_of_guess: dict[Value, Value] = {}
    found = nx.Graph(game=game)
    right_answers = answers_by_move(rules)
    edges = 0
    for situation in rules.situations():
        watch.tick("listing the graph")
        renew_allowance()
        situation_node = _situation_node(game, situation)
        found.add_node(situation_node, bipartite=0)
        for move in rules.moves(situation):
            sights = list(rules.sights(situation, move))
            if len(sights) != 1:
                is_matching = False
            for sight in sights:
                answers = list(right_answers(situation, sight, move))
                if answers:
                    sight_node = _sight_node(game, sight)
                    found.add_node(sight_node, bipartite=1)
                    found.add_edge(situation_node, sight_node)
                for answer in answers:
                    if situation_of_guess.setdefault((sight, answer), situation) != situation:
                        is_matching = False
            edges += len(sights)
            if edges > MOST_EDGES:
                raise TooLargeError(f"too large: the graph has over {MOST_EDGES:,} edges")
    found.graph["is_matching"] = is_matching
    return found


def _situation_node(game: Game, situation: Value) -> Any:
    return situation if as_trick(game) else Node("situation", situation)


def _sight_node(game: Game, sight: Value) -> Any:
    trick = as_trick(game)
    return display_of(sight, trick.rotations) if trick else Node("sight", sight)


def draw(game: "Game | nx.Graph", matching: Mapping[Any, Any] | Iterable[Any] | None = None) -> Any:
    """Return a Matplotlib figure of a game's `graph`, with the situations above the sights.

    It picks out your matching, or else a strategy or a Hall violator.
    """
    found = game if isinstance(game, nx.Graph) else graph(game)
    if "is_matching" not in found.graph:
        raise SynthError("draw takes a game, or the graph that synth.graph made of one")
    if len(found) > MOST_DRAWN:
        raise TooLargeError(
            f"too large: the graph has {len(found):,} nodes, and {MOST_DRAWN} can be drawn"
        )
    if matching is not None:
        edges = list(matching.items() if isinstance(matching, Mapping) else matching)
        if not all(found.has_edge(*edge) for edge in edges):
            raise SynthError("the matching has a pair that is no edge of the graph")
        highlight = _Highlight("in blue, the matching given", blue_edges=edges)
    elif found.graph["is_matching"]:
        highlight = _matching_or_violator(found)
    else:
        highlight = _solved(found.graph["game"])
    return _figure(found, highlight)


def _side(found: "nx.Graph", wanted: int) -> list[Any]:
    return [node for node, side in found.nodes(data="bipartite") if side == wanted]


def _matching_or_violator(found: "nx.Graph") -> _Highlight:
    situations = _side(found, 0)
    matching = nx.bipartite.hopcroft_karp_matching(found, situations)
    if all(node in matching for node in situations):
        edges = [(node, matching[node]) for node in situations]
        return _Highlight(SHOWS_A_STRATEGY, blue_edges=edges)
    # By König's theorem, the situations outside a smallest vertex cover are a Hall violator.
    violator = set(situations) - nx.bipartite.to_vertex_cover(found, matching, situations)
    sights = nx.node_boundary(found, violator)
    if situation_noun(found.graph["game"]) == "hand":
        counts = f"{len(violator)} hands that have {len(sights)} displays"
    else:
        counts = f"{len(violator)} situations that have {len(sights)} sights"
    return _Highlight(f"impossible. In red, {counts} between them", red_nodes=violator | sights)


def _solved(game: Game) -> _Highlight:
    decision = solve(game)
    strategy = decision.strategy
    if not strategy:
        return _Highlight(f"{decision.verdict}, though not by a matching argument")
    edges = []
    for situation in game.situations():
        for sight in game.sights(situation, strategy.move_in(situation)):
            edges.append((_situation_node(game, situation), _sight_node(game, sight)))
    return _Highlight(SHOWS_A_STRATEGY, blue_edges=edges)


def _figure(found: "nx.Graph", highlight: _Highlight) -> Any:
    situations = _side(found, 0)
    sights = _side(found, 1)
    position = {}
    for side, height in ((situations, 0), (sights, -1)):
        for number, node in enumerate(side):
            position[node] = ((number + 0.5) / len(side), height)
    inches = max(7.0, 0.2 * max(len(situations), len(sights)))
    figure = new_figure(inches, 2.8)
    axes = figure.subplots()

    red = highlight.red_nodes
    red_edges = [(a, b) for a, b in found.edges if a in red and b in red]
    nx.draw_networkx_edges(found, position, list(found.edges), 0.8, GREY, ax=axes)
    nx.draw_networkx_edges(found, position, red_edges, 1.2, RED, ax=axes)
    nx.draw_networkx_edges(found, position, list(highlight.blue_edges), 2, BLUE, ax=axes)

    for side, anchor, points_up in ((situations, "bottom", 3), (sights, "top", -3)):
        fits_across = sum(len(_label(node)) + 2 for node in side) < 12 * inches
        for node in side:
            axes.annotate(
                _label(node),
                position[node],
                (0, points_up),
                textcoords="offset points",
                ha="center",
                va=anchor,
                size=9,
                color=RED if node in red else "black",
                rotation=0 if fits_across else 90,
                parse_math=False,
            )
    game = found.graph["game"]
    name = str(game) if as_trick(game) else describe_game(about(game)["game"])
    figure.suptitle(f"{name}: {highlight.caption}", size=10, parse_math=False)
    axes.set(xlim=(0, 1), ylim=(-1, 0))
    axes.set_axis_off()
    return figure


def _label(node: Any) -> str:
    if isinstance(node, Display):
        return Notation(0).cards(node.show, node.turns)
    if isinstance(node, Situation):
        words = [Notation(0).cards(node.hand)] + [f"pick={card}" for card in node.pick]
        if node.secret:
            words.append(f"secret={node.secret}")
        return " ".join(words)
    return text_of(node.value)[:30]
