"""Imports run one way, and the checker stands apart."""

import ast
import graphlib
import pkgutil
import re
import sys

import pytest
from places import ROOT

import synth
from synth.commands.checker import source_for
from synth.search.table import METHODS

LAYERS = (
    "version errors words reading strategies runtime rules check model files search printing "
    "commands sweeps learning cli"
)
LATE_NAME = re.compile(r"(synth(?:\.\w+)+):([\w.]+)")
"""How `deferred` and the table of methods name a function."""


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def names_used_in(source):
    """All that a text imports: in function bodies, under TYPE_CHECKING, and by a string."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Constant) and (late := LATE_NAME.fullmatch(str(node.value))):
            yield f"{late[1]}.{late[2]}"


def imports(folder):
    paths = sorted((ROOT / folder).rglob("*.py"))
    assert paths, folder
    return [(path, name) for path in paths for name in names_used_in(path.read_text())]


def reaching_down():
    height = {name: level for level, name in enumerate(LAYERS.split())}
    for path, name in imports("synth"):
        layer = path.relative_to(ROOT).parts[1].removesuffix(".py")
        assert not name.startswith("experiments")
        if path.parent.name == "games" and layer == "rules":  # As a user would write it.
            assert not name.startswith("synth") or name in ("synth.Game", "synth.CardGame"), path
            continue
        is_between_layers = name.startswith("synth.") and not layer.startswith("__")
        if is_between_layers and height[name.split(".")[1]] > height[layer]:
            yield module_name(path), name


@pytest.mark.parametrize(
    "source",
    [
        "def f():\n    from synth.cli.main import run",
        "if TYPE_CHECKING:\n    import synth.cli.main.run",
        'late = deferred("synth.cli.main:run")',
        'Method(decide="synth.cli.main:run")',
    ],
)
def test_a_hidden_import_would_be_seen(source):
    assert list(names_used_in(source)) == ["synth.cli.main.run"]


def test_no_files_import_one_another_in_a_cycle():
    sources = {module_name(path): path.read_text() for path in (ROOT / "synth").rglob("*.py")}
    graph = {}
    for module, source in sources.items():
        # Within a package, a file may name one that imports it, if that loads a slow library.
        names = names_used_in(LATE_NAME.sub("", source))
        homes = {name if name in sources else name.rpartition(".")[0] for name in names}
        graph[module] = homes & sources.keys()
    assert "synth.search.table" in graph["synth.commands.judge"]
    graphlib.TopologicalSorter(graph).prepare()


def test_no_function_imports_from_synth():
    """What must load late is named through `deferred`. `__main__` must survive a failed import."""
    found = set()
    for path in (ROOT / "synth").rglob("*.py"):
        for function in ast.walk(ast.parse(path.read_text())):
            if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
                for node in ast.walk(function):
                    is_import = isinstance(node, ast.Import | ast.ImportFrom)
                    if is_import and re.search(r"(^from|^import|,) synth\b", ast.unparse(node)):
                        found.add(module_name(path))
    assert found == {"synth.__main__"}


def test_constructions_never_import_synth():
    assert not [name for _, name in imports("strategies") if name.startswith("synth")]


def test_the_forms_of_a_strategy_hold_no_code():
    tree = ast.parse((ROOT / "synth/check/forms.py").read_text())
    assert not [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    used = [name for path, name in imports("synth/check") if path.name == "forms.py"]
    assert not [name for name in used if name.startswith("synth.check")]


def test_every_deferred_function_exists():
    names = {name for method in METHODS for name in (method.decide, method.narrow) if name}
    for path in (ROOT / "synth").rglob("*.py"):
        names.update(re.findall(r'deferred\(\s*"([\w.:]+)"', path.read_text()))
    assert all(callable(pkgutil.resolve_name(name)) for name in names)


def test_no_engine_imports_another():
    for path, name in imports("synth/search/engines"):
        engine = path.relative_to(ROOT).parts[3].removesuffix(".py")
        if name.startswith("synth.search.engines") and engine != "__init__":
            assert name.split(".")[3] in (engine, "VAST"), path


def test_every_public_name_exists_and_has_its_type():
    assert all(getattr(synth, name) is not None for name in synth.__all__)
    typed = names_used_in((ROOT / "synth/__init__.pyi").read_text())
    resolved = {
        name.rpartition(".")[2]: pkgutil.resolve_name(":".join(name.rsplit(".", 1)))
        for name in typed
    }
    assert resolved == {name: getattr(synth, name) for name in synth.__all__}
    assert callable(synth.rules)  # It shares its name with a package.


def test_no_package_imports_one_below_it():
    assert list(reaching_down()) == []


def test_the_architecture_page_lists_the_layers_in_their_order():
    page = (ROOT / "docs/architecture.md").read_text()
    listed = re.findall(r"^\| `(\w+)(?:/|\.py)`", page, re.MULTILINE)
    assert listed == LAYERS.split()


def test_the_core_of_the_checker_needs_only_the_standard_library():
    tree = ast.parse(source_for(None))
    modules = {name.partition(".")[0] for name in names_used_in(ast.unparse(tree))}
    assert modules <= sys.stdlib_module_names


def test_no_search_accepts_a_step_by_the_checkers_code():
    users = {
        path.relative_to(ROOT / "synth/search").as_posix()
        for path, name in imports("synth/search")
        if name.startswith("synth.check") and not name.startswith("synth.check.forms")
    }
    put_a_finished_proof_into_words = {
        "general/certificates.py",
        "general/bounds_in_words.py",
        "parts/certificates.py",
        "parts/explanation.py",
    }
    read_what_is_given = {"hints/search.py", "restricted/constrained.py"}  # A proof; a user's pins.
    assert users == put_a_finished_proof_into_words | read_what_is_given


def test_only_the_checker_makes_a_claim():
    outside = [path for path in (ROOT / "synth").rglob("*.py") if "check" not in path.parts[-4:]]
    assert [path for path in outside if re.search(r"\bClaim\(", path.read_text())] == []
