"""Run a user's file, with the modules beside it, apart from all other code.

Python keeps one table of modules, by name alone, so two users' files called rules.py would collide.
Here each run of a file has a table of its own, and notes every file that it has really loaded.
A name of the standard library means that library. Any other means the module beside the file, if
there is one.
"""

import builtins
import contextlib
import hashlib
import importlib
import sys
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, resolve_name, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

NOTED_RUNS: ContextVar["list[UserCode] | None"] = ContextVar("runs", default=None)


class UserCode:
    """One run of a user's file."""

    def __init__(self, path: Path) -> None:
        """Nothing is run yet. Errors will name the file as `path` does."""
        self.path = path
        self.folder = path.resolve().parent
        self.files: dict[str, str] = {}
        """The SHA-256 of each file that has been loaded, by its path within the folder."""
        self.missing: set[str] = set()
        """The modules that were looked for in the folder, and are not there."""
        # Dataclasses and pickle look a class's module up in sys.modules, so it needs a name there.
        self.package = "synth_user_" + hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]
        self.modules = {"": ModuleType(self.package)}
        self.is_beside: dict[str, bool] = {}
        self.builtins = vars(builtins) | {"__import__": self.import_statement}
        # `importlib.import_module` does not go through `__import__`, so it gets a stand-in.
        self.importlib = ModuleType("importlib")
        vars(self.importlib).update(
            import_module=self.import_module, __getattr__=lambda name: getattr(importlib, name)
        )

    def run(self) -> ModuleType:
        """Run the file, and return it as a module."""
        if (runs := NOTED_RUNS.get()) is not None:
            runs.append(self)
        sys.modules[self.package] = self.modules[""]
        name = self.path.stem
        spec = spec_from_file_location(f"{self.package}.{name}", self.path)
        assert spec is not None
        return self.execute(name, spec, self.path)

    def import_statement(
        self, name: str, scope: Any = None, _: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """Do the work of `import`."""
        if level:
            whole_name = resolve_name("." * level + name, scope["__package__"])
            name = whole_name.removeprefix(self.package).removeprefix(".")
        elif not self.is_users(name):
            module = builtins.__import__(name, scope, None, fromlist)
            return self.importlib if module is importlib else module
        module = self.module(name)
        if not fromlist:
            return self.module(name.partition(".")[0])
        wanted: Sequence[str] = getattr(module, "__all__", ()) if "*" in fromlist else fromlist
        for member in wanted:
            inner = f"{name}.{member}".removeprefix(".")
            if not hasattr(module, member) and self.spec_of(inner):
                self.module(inner)
        return module

    def import_module(self, name: str, package: str | None = None) -> ModuleType:
        """Do the work of `importlib.import_module`."""
        level = len(name) - len(name.lstrip("."))
        return self.import_statement(
            name[level:], {"__package__": package}, None, ["__name__"], level
        )

    def is_users(self, name: str) -> bool:
        """Whether a module, or the package that holds it, is to be taken from the folder."""
        top = name.partition(".")[0]
        if top == "synth" or top in sys.stdlib_module_names:
            return False
        if top not in self.is_beside:
            spec = self.spec_of(top)
            if spec is not None and spec.origin is None:
                # A folder with no __init__.py gives way to an installed library, as in Python.
                installed = PathFinder.find_spec(top)
                spec = None if installed and installed.origin else spec
            self.is_beside[top] = spec is not None
        return self.is_beside[top]

    def spec_of(self, name: str) -> ModuleSpec | None:
        """Look for a module in the folder, and in any part of it that the code has put on sys.path."""
        parent, _, last = name.rpartition(".")
        if parent:
            places = list(getattr(self.module(parent), "__path__", ()))
        else:
            added = [Path(place).resolve() for place in sys.path if "-packages" not in place]
            inside = [place for place in added if self.folder in place.parents]
            places = [str(self.folder), *(str(each) for each in inside if not is_pythons(each))]
        PathFinder.invalidate_caches()  # They miss a file that was made within the same second.
        found = PathFinder.find_spec(last, places)
        if found is None:
            self.missing.add(name)
            return None
        spec = ModuleSpec(f"{self.package}.{name}", found.loader, origin=found.origin)
        spec.has_location = found.has_location
        if found.submodule_search_locations is not None:
            folders = [Path(place, last) for place in places]
            spec.submodule_search_locations = [str(each) for each in folders if each.is_dir()]
        return spec

    def module(self, name: str) -> ModuleType:
        """Return a module of the folder, and run it if this is the first time."""
        if name in self.modules:
            return self.modules[name]
        spec = self.spec_of(name)
        if name in self.modules:  # Its package has imported it meanwhile.
            return self.modules[name]
        if spec is None:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return self.execute(name, spec, Path(spec.origin) if spec.origin else None)

    def execute(self, name: str, spec: ModuleSpec, file: Path | None) -> ModuleType:
        """Make a module, and run its file. A folder with no __init__.py has none."""
        module = self.modules[name] = sys.modules[spec.name] = module_from_spec(spec)
        vars(module)["__builtins__"] = self.builtins
        try:
            if file is not None:
                self.load(module, file)
        except BaseException:
            del self.modules[name]
            raise
        parent, _, last = name.rpartition(".")
        if parent in self.modules:
            setattr(self.modules[parent], last, module)
        return module

    def load(self, module: ModuleType, file: Path) -> None:
        """Run one file, and note it. It is compiled afresh, so that what runs is what was noted."""
        content = file.read_bytes()
        name = file.name if file == self.path else file.relative_to(self.folder).as_posix()
        self.files[name] = hashlib.sha256(content).hexdigest()
        if file.suffix == ".py":
            exec(compile(content, str(file), "exec", dont_inherit=True), vars(module))
        else:  # It is an extension module, in machine code.
            module.__loader__.exec_module(module)  # type: ignore[union-attr]


def path_of_module(main: Path, name: str) -> Path:
    """Return the path of one of the `files` of a run of this main file, which may be a link."""
    return main if name == main.name else main.resolve().parent / name


def is_pythons(place: Path) -> bool:
    """Whether a folder belongs to Python's own installation, which may lie in the user's folder."""
    return place.is_relative_to(Path(sys.base_prefix).resolve())


@contextlib.contextmanager
def noting_runs() -> Iterator[list[UserCode]]:
    """Provide a list that gets each run of a user's file that begins within this."""
    runs: list[UserCode] = []
    token = NOTED_RUNS.set(runs)
    try:
        yield runs
    finally:
        NOTED_RUNS.reset(token)
