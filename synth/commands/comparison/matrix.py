"""How far each pair of many strategies agrees, as a table or a heat map."""

import csv
import io
from pathlib import Path
from typing import NamedTuple

from synth.errors import SynthError
from synth.files.disk import PathLike, check_writable, write_atomically, write_text
from synth.files.spreadsheets import as_csv_cell
from synth.runtime.extras import extra, new_figure

KEY = "Above the diagonal, the same display. Below it, the same hidden cards."
MOST_NAMED = 30
"""With more strategies than this, a heat map only numbers them."""


class Matrix(NamedTuple):
    names: list[str]
    shares: list[list[float]]


def matrix_path(output: PathLike) -> Path:
    """Check, before any work is done, that a matrix can be saved under this name."""
    path = Path(output)
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".png", ".svg", ".pdf"):
        raise SynthError(f"{path}: a matrix is saved as .csv, .png, .svg or .pdf")
    if suffix != ".csv":
        extra("matplotlib", "plot")
    check_writable(path)
    return path


def save_matrix(path: Path, matrix: Matrix) -> None:
    if not matrix.names:
        raise SynthError(f"cannot write {path}: no two strategies were played side by side")
    if path.suffix.lower() == ".csv":
        _save_table(path, matrix)
    else:
        _save_heat_map(path, matrix)


def _save_table(path: Path, matrix: Matrix) -> None:
    names = [as_csv_cell(name) for name in matrix.names]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["strategy", *names])
    for name, shares in zip(names, matrix.shares, strict=True):
        writer.writerow([name, *(f"{share:.6g}" for share in shares)])
    write_text(path, text.getvalue())


def _save_heat_map(path: Path, matrix: Matrix) -> None:
    figure = new_figure(7, 6)
    axes = figure.subplots()
    count = len(matrix.names)
    numbered_from_one = (0.5, count + 0.5, count + 0.5, 0.5)
    image = axes.imshow(matrix.shares, vmin=0, vmax=1, extent=numbered_from_one)
    figure.colorbar(image, label="share of the hands")
    axes.set_title(KEY, fontsize=10)
    if count <= MOST_NAMED:
        labels = [f"{name[-30:]}  {number}" for number, name in enumerate(matrix.names, 1)]
        axes.set_yticks(range(1, count + 1), labels, parse_math=False)
    with write_atomically(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=150)
