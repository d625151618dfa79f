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


class Matrix(NamedTuple):
    names: list[str]
    shares: list[list[float]]


def matrix_path(output: PathLike) -> Path:
    if (path := Path(output)).suffix.lower() not in (".csv", ".png", ".svg", ".pdf"):
        raise SynthError(f"{path}: a matrix is saved as .csv, .png, .svg or .pdf")
    if path.suffix.lower() != ".csv":
        extra("matplotlib", "plot")
    check_writable(path)
    return path


def save_matrix(path: Path, matrix: Matrix) -> None:
    if not matrix.names:
        raise SynthError(f"cannot write {path}: no two strategies were played side by side")
    if path.suffix.lower() == ".csv":
        names, text = list(map(as_csv_cell, matrix.names)), io.StringIO()
        rows = (
            [name, *(f"{share:.6g}" for share in row)]
            for name, row in zip(names, matrix.shares, strict=True)
        )
        csv.writer(text, lineterminator="\n").writerows([["strategy", *names], *rows])
        return write_text(path, text.getvalue())
    figure = new_figure(7, 6)
    axes, count = figure.subplots(), len(matrix.names)
    figure.colorbar(
        axes.imshow(matrix.shares, vmin=0, vmax=1, extent=(0.5, count + 0.5, count + 0.5, 0.5)),
        label="share of the hands",
    )
    axes.set_title(KEY, fontsize=10)
    if count <= 30:
        axes.set_yticks(
            range(1, count + 1),
            [f"{name[-30:]}  {n}" for n, name in enumerate(matrix.names, 1)],
            parse_math=False,
        )
    with write_atomically(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=150)
