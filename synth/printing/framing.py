"""What stands round the tables of a report: the trick and its words before them, and the proofs after."""

import html
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

from synth.files.sweep_records import Record
from synth.printing import prose
from synth.printing.definitions import A_GAME, THE_TRICK, definitions
from synth.printing.findings import evidence_of, has_a_proof
from synth.printing.markup import Section, in_markdown
from synth.printing.proofs import Proved
from synth.printing.prose import Theorem
from synth.rules.about import describe_game
from synth.words import as_integer

ABOUT_LINKS = "Each linked number or verdict leads to its proof, and from there to its evidence."
FOR_REFEREES = "For referees, one command rechecks every result from its evidence:"
MOST_PROOFS = 1000
"""Past so many, a proof is only a link to its evidence."""


class PrintedProof(NamedTuple):
    anchor: str
    title: str
    theorem: Theorem | None
    evidence: str


class Framing:
    def __init__(
        self, summary: str, records: list[Record], tables: list[Section], way_back: str
    ) -> None:
        of_games = [record for record in records if record.cell.is_of_a_game]
        tricks = [record.cell.trick_options for record in records if not record.cell.is_of_a_game]
        self.paragraphs = [THE_TRICK] * bool(tricks) + [A_GAME] * bool(of_games) + [summary]
        self.paragraphs += [ABOUT_LINKS] * any(table.links for table in tables)
        files = dict.fromkeys(record.cell.options["game"].rpartition(":")[0] for record in of_games)
        self.rules = [PurePosixPath(file).name for file in files if file]
        proved = list(filter(has_a_proof, records))
        self.proofs = [
            _printed(record, way_back, at < MOST_PROOFS) for at, record in enumerate(proved)
        ]
        texts = [summary, *self.paragraphs]
        for table in tables:
            texts += [
                table.title,
                *table.heads,
                *table.notes,
                *{cell for row in table.rows for cell in row},
            ]
            texts += [note.kind for notes in table.formulas.values() for note in notes]
        self.definitions = definitions(tricks, " ".join(texts + ["certificate"] * bool(proved)))

    def _about_rules(self) -> list[str]:
        return (
            [f"The rules are in {', '.join(self.rules)}, in the folder games."]
            if self.rules
            else []
        )

    def html_opening(self) -> Iterator[str]:
        yield from (f"<p>{html.escape(each)}</p>" for each in self.paragraphs + self._about_rules())
        yield f'<p>{FOR_REFEREES} see <a href="CHECKING.md">CHECKING.md</a>.</p>'
        yield "<h2>Words</h2><dl>"
        for word, meaning in self.definitions:
            yield f"<dt>{html.escape(word)}</dt><dd>{html.escape(meaning)}</dd>"
        yield "</dl>"

    def html_closing(self) -> Iterator[str]:
        yield from ["<h2>Proofs</h2>"] * bool(self.proofs)
        for anchor, title, theorem, evidence in self.proofs:
            yield f'<section class="proof" id="{html.escape(anchor)}"><h3>{html.escape(title)}</h3>'
            yield from prose.as_html(theorem) if theorem else ()
            yield f'<p><a href="{quote(evidence)}">The evidence</a></p></section>'

    def markdown_opening(self) -> Iterator[str]:
        yield from (f"\n{in_markdown(each)}" for each in self.paragraphs + self._about_rules())
        yield f"\n{FOR_REFEREES} see [CHECKING.md](CHECKING.md)."
        yield "\n## Words\n"
        yield from (
            f"- **{in_markdown(word)}**: {in_markdown(meaning)}"
            for word, meaning in self.definitions
        )

    def markdown_closing(self) -> Iterator[str]:
        yield from ["\n## Proofs"] * bool(self.proofs)
        for anchor, title, theorem, evidence in self.proofs:
            yield f'\n### <a id="{html.escape(anchor)}"></a>{in_markdown(title)}\n'
            yield from prose.as_markdown(theorem) if theorem else ()
            yield f"\n[The evidence]({quote(evidence)})"


def _printed(record: Record, way_back: str, in_full: bool) -> PrintedProof:
    answer = record.answer
    assert answer.argument
    trick = record.trick() if answer.trick else None
    evidence = evidence_of(record, way_back) or ""
    proved = Proved(trick, answer.game, file=evidence, unchecked=tuple(answer.trusted))
    title = (
        describe_game(answer.game)
        if answer.game
        else record.trick().describe(not answer.is_a_limit)
    )
    theorem = None
    if in_full and answer.lower is not None:
        upper = None if answer.upper is None else as_integer(answer.upper)
        lower = as_integer(answer.lower) if "possible" in answer.argument else 0
        theorem = proved.of_limit(answer.argument, lower, upper, answer.unbounded)
    elif in_full:
        theorem = proved.of_decision(answer.argument, str(answer.verdict))
    return PrintedProof(record.run.name, title, theorem, evidence)
