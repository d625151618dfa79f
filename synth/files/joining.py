"""Join the modules of a program into one file, with only the definitions that it can reach.

A function or a class is kept if its name occurs in what is kept, and a member if its name occurs
there as an attribute, a keyword or a string. So a definition that is dropped could never have been
called, unless it is one of those that are left out on purpose. Those refuse to be called.
"""

import ast
import re
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

BUILT_BY_KEYWORDS = ("Claim", "Context")
"""A field of these that has a default is never given by its position, so it may be dropped."""
LACKING = '''
def lacking(*arguments, **keywords):
    """Stand in for each part that the evidence for which this file was written does not need."""
    raise SynthError("a part that it needs is not here")


{}
'''


class Module:
    """The text of one module, with what it defines and imports."""

    def __init__(self, source: str) -> None:
        self.lines = source.splitlines(keepends=True)
        self.docstring, *body = ast.parse(source).body
        self.about = str(ast.literal_eval(cast(ast.Expr, self.docstring).value))
        self.imports: dict[str, tuple[str, str]] = {}
        """For each name that is imported, its module and how it is listed, if it is a member."""
        self.statements: list[ast.stmt] = []
        for node in body:
            if isinstance(node, ast.ImportFrom):
                self.imports |= {
                    each.asname or each.name: (str(node.module), ast.unparse(each))
                    for each in node.names
                }
            elif isinstance(node, ast.Import):
                self.imports |= {each.name: (each.name, "") for each in node.names}
            else:
                self.statements.append(node)
        self.definitions = {name: node for node in self.statements if (name := _name_of(node))}


def _name_of(node: ast.AST) -> str | None:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


class Program:
    """All that the main module reaches."""

    def __init__(self, main: str, left_out: Collection[str], replaced: Mapping[str, str]) -> None:
        """`replaced` has the texts that stand in for some modules."""
        self.left_out = left_out
        self.replaced = replaced
        self.modules: dict[str, Module] = {}
        self.kept: dict[str, set[ast.AST]] = defaultdict(set)
        self.uses: dict[str, dict[str, None]] = defaultdict(dict)
        """For each module, those of the package from which it takes something."""
        self.standard: set[tuple[str, str]] = set()
        self.attributes: set[str] = set()
        self.waiting_members: dict[str, list[tuple[str, ast.AST]]] = defaultdict(list)
        self.lacked: set[str] = set()
        """The functions and classes that are named in what is kept, but are left out."""
        self.main = main
        self._module(main)

    def _module(self, name: str) -> Module:
        """Read a module. Its statements that define nothing are always kept."""
        if name not in self.modules:
            spec = find_spec(name)
            assert spec is not None and spec.origin
            module = self.modules[name] = Module(
                self.replaced.get(name) or Path(spec.origin).read_text("utf-8")
            )
            for node in module.statements:
                if not (_name_of(node) or _is_text(node)):
                    self._keep(name, node)
        return self.modules[name]

    def _use(self, home: str, name: str) -> None:
        """Keep whatever a name stands for in a module."""
        module = self._module(home)
        if name in self.left_out:
            self.lacked.add(name)
        elif name in module.definitions:
            self._keep(home, module.definitions[name])
        elif name in module.imports:
            source, _ = module.imports[name]
            if source.startswith("synth."):
                self.uses[home][source] = None
                self._use(source, name)
            else:
                self.standard.add(module.imports[name])

    def _keep(self, home: str, node: ast.AST) -> None:
        if node in self.kept[home]:
            return
        self.kept[home].add(node)
        parts = list(ast.iter_child_nodes(node))
        for part in parts:  # The list grows as the parts are opened.
            if self._may_be_dropped(part, node):
                self._offer(home, part)
                continue
            parts += ast.iter_child_nodes(part)
            match part:
                case ast.Name(id=name):
                    self._use(home, name)
                    if isinstance(node, ast.ClassDef):  # Its body may name one of its methods.
                        self._meet(name)
                case (
                    ast.Attribute(attr=name)
                    | ast.Constant(value=str(name))
                    | ast.keyword(arg=str(name))
                ):
                    self._meet(name)

    def _meet(self, attribute: str) -> None:
        self.attributes.add(attribute)
        for member in self.waiting_members.pop(attribute, []):
            self._keep(*member)

    def _may_be_dropped(self, part: ast.AST, whole: ast.AST) -> bool:
        """Whether this is a member that is used only by its name, or a row of the table of proofs."""
        if isinstance(whole, ast.ClassDef) and isinstance(part, ast.FunctionDef):
            return part in whole.body and not part.name.startswith("__")
        if isinstance(whole, ast.ClassDef) and isinstance(part, ast.AnnAssign):
            return whole.name in BUILT_BY_KEYWORDS and part in whole.body and part.value is not None
        return _name_of(whole) == "PROOFS" and isinstance(part, ast.Call)

    def _offer(self, home: str, part: ast.AST) -> None:
        """Keep such a part if it is needed: now, or once its name turns up."""
        name = _name_of(part)
        if name is None:
            if not any(
                isinstance(each, ast.Name) and each.id in self.left_out for each in ast.walk(part)
            ):
                self._keep(home, part)
        elif name in self.attributes and name not in self.left_out:
            self._keep(home, part)
        elif name not in self.left_out:
            self.waiting_members[name].append((home, part))

    def joined(self, head: str) -> str:
        """Write the modules, each after those that it uses."""
        pieces = [head, "".join(self._standard_imports())]
        if self.left_out:
            chain = textwrap.fill(" = ".join([*sorted(self.lacked), "lacking"]), 96)
            pieces.append(LACKING.format(chain.replace("\n", " \\\n    ")))
        names = [
            name for name in dict.fromkeys(self._in_order(self.main, set())) if self.kept[name]
        ]
        for number, name in enumerate(names, 1):
            title = self.modules[name].about.splitlines()[0]
            pieces.append(f"\n# ==== {number}. {title}\n{self._text_of(name)}")
        return "\n".join(pieces)

    def _in_order(self, name: str, met: set[str]) -> Iterator[str]:
        met.add(name)
        for used in sorted(self.uses[name]):
            if used not in met:
                yield from self._in_order(used, met)
        yield name

    def _text_of(self, name: str) -> str:
        """Give a module's docstring, and what is kept of it with the comments before each part."""
        module = self.modules[name]
        kept = self.kept[name]
        # Its first line stands in the banner. The rest matters if it defines terms or proves something.
        has_more = re.search(r"\*\w|Theorem|Definition", module.about)
        numbers = set(range(module.docstring.end_lineno or 0) if has_more else ())
        lines = dict(enumerate(module.lines))
        is_kept = False
        for node in module.statements:
            is_kept = is_kept if _is_text(node) else node in kept  # A text follows its constant.
            if is_kept:
                numbers.update(self._lines_of(node, module))
                for part in ast.walk(node):
                    if part not in kept and self._may_be_dropped(part, node):
                        numbers.difference_update(self._lines_of(part, module))
                        if isinstance(part, ast.FunctionDef) and part.name in self.left_out:
                            lines[part.lineno] = f"\n    {part.name} = lacking\n"
                            numbers.add(part.lineno)
                for field, text in pairwise(getattr(node, "body", ())):
                    if _is_text(text) and field not in kept and self._may_be_dropped(field, node):
                        numbers.difference_update(self._lines_of(text, module))
        text = "".join(lines[number] for number in sorted(numbers))
        return text.replace(f"{module.about.splitlines()[0]}\n\n", "", 1)

    def _lines_of(self, node: Any, module: Module) -> range:
        """Number the lines of a part, with the comments and the empty lines just above it."""
        start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
        while module.lines[start - 1].strip()[:1] in ("", "#"):
            start -= 1
        return range(start, node.end_lineno)

    def _standard_imports(self) -> Iterator[str]:
        members = defaultdict(list)
        for module, member in sorted(self.standard):
            if member:
                members[module].append(member)
            else:
                yield f"import {module}\n"
        for module, names in members.items():
            yield f"from {module} import {', '.join(names)}\n"
