"""A crib as HTML. The page copies each part with the class `for-ROLE` to beside that role's drill."""

from html import escape

from synth.learning.table_crib import RoleTable
from synth.strategies.construction import Crib, CribTable


def crib_html(crib: Crib) -> str:
    """Return the sections of a crib, with all its text escaped."""
    sections = [
        _paragraphs("The trick", crib.trick),
        _paragraphs("Words", crib.words, "text words"),
        _steps("assistant", crib.assistant),
        _steps("magician", crib.magician),
        *map(_table, crib.tables),
        _paragraphs("A worked hand", crib.example),
    ]
    return "\n".join(filter(None, sections))


def _paragraphs(heading: str, paragraphs: list[str], classes: str = "text") -> str:
    if not paragraphs:
        return ""
    return _section(classes, heading, _elements("p", paragraphs))


def _steps(role: str, steps: list[str]) -> str:
    return _section(f"steps for-{role}", role.capitalize(), f"<ol>{_elements('li', steps)}</ol>")


def _table(table: CribTable) -> str:
    roles = f"for-{table.role}" if isinstance(table, RoleTable) else "for-assistant for-magician"
    longest = max(map(len, table.entries), default=1)
    entries = _elements("li", table.entries)
    listing = f'<ul class="entries" style="--longest: {longest}">{entries}</ul>'
    return _section(f"table {roles}", table.title, listing)


def _section(classes: str, heading: str, body: str) -> str:
    return f'<section class="{classes}"><h3>{escape(heading)}</h3>{body}</section>'


def _elements(tag: str, texts: list[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)
