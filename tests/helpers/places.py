"""Where the tests find the repository's files."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
ALL_SAMPLES = ROOT / "tests" / "samples"
SAMPLES = ALL_SAMPLES / "v1"
CARD_GAMES = Path(__file__).with_name("card_games.py")
