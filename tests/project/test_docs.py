"""The commands in the README, the docs and --help run as printed.

A `sh` block holds commands. A `console` block holds commands after `$ `, each with what it prints.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from places import ROOT

import synth
from synth.cli.main import synth as commands
from synth.sweeps.spec import read_spec

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def shell(cli):
    """Run one line, with its pipes, and hold it to the exit status that its comment gives."""
    shutil.copytree(ROOT / "experiments", "experiments")

    def run(line):
        printed, (code, _, comment) = "", line.partition(" # ")
        for part in code.split("|"):
            outcome = cli("", *shlex.split(part)[1:], stdin=printed.encode())
            printed = outcome.out
        expected = re.match(r"exits (\d)", comment)
        assert outcome.status == (int(expected[1]) if expected else 0), (line, outcome)
        return printed

    return run


def transcript(block):
    """Each command of a `console` block, with the output that the page shows for it."""
    before, *entries = re.split(r"^\$ ", block, flags=re.MULTILINE)
    assert entries and not before, block
    return [entry.split("\n", 1) for entry in entries]


def without_times(text):
    return re.sub(r"\d+\.\d\d s\b", "TIME", text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pages(page, shell):
    text = page.read_text()
    for language, block in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if name := re.match(r"# (\S+\.\w+)\n", block):
            Path(name[1]).write_text(block)
        elif language == "json":
            Path("example.json").write_text(block)
            assert synth.verify("example.json").valid
        elif language == "console":
            for line, shown in transcript(block):
                assert without_times(shell(line)) == without_times(shown), line
        for line in block.splitlines() if language == "sh" else ():
            shell(line)
    assert doctest.testfile(str(page), module_relative=False).failed == 0


def without_code_blocks(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", without_code_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


LINKED_PAGES = [*PAGES, *sorted((ROOT / "experiments").rglob("*.md"))]


@pytest.mark.parametrize("page", LINKED_PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_a_heading(page):
    for link in re.findall(r"\]\(([^)]+)\)", page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


@pytest.mark.parametrize("page", LINKED_PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_named_paths_exist(page):
    """A path starts at the top of the repository, `synth/`, the core, or the folder of the page."""
    bases = (ROOT, ROOT / "synth", ROOT / "synth/check/core", page.parent)
    for path in re.findall(r"`([\w.-]+/[\w./*-]*)[`:]", without_code_blocks(page)):
        top = path.split("/")[0]
        if top == "out":  # The targets of `make` write there, so it is no part of the repository.
            continue
        is_ours = path.endswith(".py") or any((base / top).is_dir() for base in bases)
        assert not is_ours or any(list(base.glob(path)) for base in bases), path


def test_named_python_files_exist():
    """A bare name is that of a file in the repository, or of one that the reader is shown making."""
    folders = ("synth", "strategies", "experiments", "tests")
    known = {path.name for folder in folders for path in (ROOT / folder).rglob("*.py")}
    for page in LINKED_PAGES:
        made = re.findall(r"(?:^#|-o) (\w+\.py)\b", page.read_text(), re.MULTILINE)
        named = re.findall(r"`(\w+\.py)`", without_code_blocks(page))
        assert set(named) <= known.union(made), page


def test_every_command_has_an_example_that_runs(shell):
    for name, command in commands.commands.items():
        examples = re.findall(rf"^ +(synth {name}\b.*)", command.help, re.MULTILINE)
        assert examples, name
        for line in examples:
            shell(line)


def test_the_library_page_names_the_whole_api():
    page = (ROOT / "docs" / "library.md").read_text()
    assert [name for name in synth.__all__ if name not in page] == ["__version__"]


def test_the_table_of_limits_is_current():
    page = (ROOT / "docs" / "limits.md").read_text()
    cells = read_spec(ROOT / "experiments" / "limits.toml")[1]
    assert f"{len(cells)} cells" in page and "CONTRADICTS" not in page
    rows = {line.split(" | ")[0][2:]: line.split(" | ") for line in reversed(page.splitlines())}
    for cell in cells:
        if cell.command == "limit" and not cell.options.keys() & {"hide", "swaps", "face_down"}:
            result = synth.limit(**cell.options)
            variant = result.trick.describe(deck=False).partition(", ")[2] or "classic"
            assert rows[variant][result.trick.hand - 1].strip(" |\\*") == f"{result.max_deck:,}"


@pytest.mark.parametrize(
    "spec", sorted((ROOT / "experiments").glob("*.toml")), ids=lambda path: path.name
)
def test_shipped_sweeps_are_well_formed(spec):
    assert read_spec(spec)[1]
