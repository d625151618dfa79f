"""Before any search, merge the situations that ask the same thing, and split the game into pieces.

Two situations *ask the same thing* if their usable moves need the same guesses, so that whatever serves
one serves the other. A *piece* is some situations that share no sight with the rest. Pieces that are
alike, once their values are numbered as they are met, are solved once.
"""

from dataclasses import replace

import numpy as np

from synth.model.matching import groups, lowest_linked
from synth.model.ranking import Array, scrambled
from synth.model.strategy import GameStrategy
from synth.runtime.lazy import deferred
from synth.search.evidence import Certified, Evidence, Found
from synth.search.general.certificates import CrowdedSituations, RefutedPiece
from synth.search.general.cover import Cover
from synth.search.general.formulas import formula_of_cover
from synth.search.general.listing import Listing, no_collection
from synth.search.general.solvers import Cadical
from synth.search.question import Question
from synth.words import plural

MOST_PIECES = 2000
"""More pieces than this are so small that one search of them all is quicker."""
WORTH_MERGING = 0.75
"""A game in one piece is searched as it is, with all its symmetries, if merging leaves over this share."""
FEW_ENTRIES = 5000
QUICK_CONFLICTS = 1000
"""A piece with few entries first gets so short a search, which needs no other process."""

_find_evidence = deferred("synth.search.table:find_evidence")


@no_collection()
def by_pieces(question: Question) -> Evidence | None:
    """Solve each kind of piece, by the general methods. One that is impossible refutes the game."""
    whole = question.listing
    distinct = _distinct_situations(whole.cover)
    pieces = _pieces_among(whole.cover, distinct)
    if len(pieces) == 1 and len(distinct) > WORTH_MERGING * whole.cover.situations:
        return None
    whole = whole.in_order  # The rules may list their values in another order in each process.
    pieces = _pieces_among(whole.cover, _distinct_situations(whole.cover))

    given = np.zeros(len(whole.cover.guess_sight), bool)
    solved: dict[bytes, Array] = {}
    engine = None
    for done, situations in enumerate(sorted(pieces, key=len)):
        question.watch.tick("solving the pieces", done, len(pieces))
        piece, guess_in_whole = whole.part(situations)
        kind = _kind_of(piece.cover)
        if kind not in solved:
            evidence = _quickly(piece, question.seed) or _find_evidence(question.on_part(piece))
            if isinstance(evidence, Certified):
                return _refuted_by(evidence, piece)
            assert isinstance(evidence.strategy, GameStrategy)
            # A move that is not usable may have a sight that belongs to another piece.
            _, helping = piece.cover.helps
            solved[kind] = helping[piece.guesses_of(evidence.strategy)[helping]]
            engine = evidence.engine
        given[guess_in_whole[solved[kind]]] = True
    said = (
        f"Once situations that ask the same thing are merged, {len(distinct):,} are left. "
        f"They fall into {plural(len(pieces), 'piece')}, of {plural(len(solved), 'kind')}."
    )
    return Found(engine=engine, strategy=whole.strategy(given), notes=[said])


def _distinct_situations(cover: Cover) -> Array:
    """Keep the first of the situations that ask the same thing, which is told by a hash."""

    def hashed(count: int, owners: Array, parts: Array) -> Array:
        sums = np.ones(count, np.uint64)
        np.add.at(sums, owners, parts)
        return scrambled(sums)

    of_rights = scrambled(cover.right_guess.astype(np.uint64))
    of_views = hashed(len(cover.view_move), cover.right_view, of_rights)
    of_moves = hashed(len(cover.move_situation), cover.view_move, of_views)
    usable = cover.usable
    of_situations = hashed(cover.situations, cover.move_situation[usable], of_moves[usable])
    return np.sort(np.unique(of_situations, return_index=True)[1])


def _pieces_among(cover: Cover, situations: Array) -> list[Array]:
    helped, guess = cover.helps
    sight = cover.guess_sight[guess]
    one_helped_at = np.zeros(cover.sights, np.int64)
    one_helped_at[sight] = helped
    piece_of = lowest_linked(cover.situations, helped, one_helped_at[sight])[situations]
    if len(np.unique(piece_of)) > MOST_PIECES:
        return [situations]
    return [situations[members] for _, members in groups(piece_of)]


def _kind_of(cover: Cover) -> bytes:
    relations = (
        cover.move_situation,
        cover.view_move,
        cover.view_sight,
        cover.right_view,
        cover.right_guess,
    )
    sizes = np.array([cover.situations, *map(len, relations)])
    return np.concatenate([sizes, *relations]).tobytes()


def _quickly(piece: Listing, seed: int) -> Found | None:
    if len(piece.cover.right_view) > FEW_ENTRIES:
        return None
    with Cadical(formula_of_cover(piece.cover), seed) as solver:
        if not solver.run(QUICK_CONFLICTS):
            return None
        return Found(engine="sat", strategy=piece.strategy(solver.guesses()))


def _refuted_by(evidence: Certified, piece: Listing) -> Certified:
    inner = evidence.certificate
    if isinstance(inner, CrowdedSituations):  # It lists its own situations.
        return evidence
    certificate = RefutedPiece(about=inner.about, among=piece.situations, inner=inner)
    return replace(evidence, certificate=certificate)
