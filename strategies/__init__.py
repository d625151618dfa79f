"""The known constructions, and the names of cards. Nothing here imports synth."""

from strategies.berlekamp import Berlekamp
from strategies.construction import Construction
from strategies.extreme import Extreme
from strategies.gap import Gap
from strategies.median import Median
from strategies.mulcahy import Mulcahy
from strategies.pigeonhole import Pigeonhole

__all__: list[str] = []  # Use these through `synth`, by name.

CONSTRUCTIONS: dict[str, type[Construction]] = {
    "pigeonhole": Pigeonhole,
    "berlekamp": Berlekamp,
    "gap": Gap,
    "median": Median,
    "extreme": Extreme,
    "mulcahy": Mulcahy,
}
FACE_DOWN = {"mulcahy"}
