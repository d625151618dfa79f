"""Find the files that a certificate names, whose names end in a digest."""

from pathlib import Path


def side_file(name):
    """Take the name without its digest, as in "c.deck8.drat"."""
    stem, _, suffix = name.rpartition(".")
    [path] = Path().glob(f"{stem}.*.{suffix}")
    return path
