"""One search for a face-down strategy, under affine maps of your own choice.

    python experiments/orbit_search.py HAND MODULUS MULTIPLIER SWEEPS SEED

`synth solve` chooses those itself. This prints the load, and if that is low enough it saves
handHAND-deckDECK.npz, for `synth verify`.
"""

import sys
from pathlib import Path

from synth import Conventions, Trick
from synth.cli.console import progress
from synth.files.tables import save
from synth.model.face_down.affine import AffineMaps
from synth.model.face_down.groups import deck_of
from synth.runtime.watch import Watch
from synth.search.face_down.affine_search import build

hand, modulus, multiplier, sweeps, seed = map(int, sys.argv[1:])
maps = AffineMaps(modulus, multiplier)
trick = Trick(hand, hand, face_down=True)
trick = trick.with_deck(deck_of(trick, modulus))
if not maps.moves_every_pair:
    sys.exit("that multiplier is no unit, or gives a map that fixes two groups")
with progress() as report:
    table, load = build(trick, maps, sweeps, seed, Watch(None, report), stretch=True)
if table is None:
    print(f"{trick}: load {load:.4f}, not found")
else:
    print(f"{trick}: load {load:.4f}, found with {table.trick.deck} cards")
    save(Path(f"hand{hand}-deck{table.trick.deck}.npz"), table, Watch(), Conventions())
