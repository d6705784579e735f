"""The points of one document: the answers to its kind's questions, and then its principal sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from qarac.documents.document import Table
from qarac.inference import Encoder, Reranker
from qarac.results import SummarySentence
from qarac.summaries.choosing import SENTENCES, Length, Option, choose
from qarac.summaries.kinds import GENERAL, Kind, recognised
from qarac.summaries.leads import Finder, Lead
from qarac.summaries.lines import Line
from qarac.summaries.material import Item
from qarac.summaries.salience import salience, stands_alone
from qarac.summaries.sheets import described, statement_row
from qarac.text.language import is_foreign

_SAMPLED = 4  # The stretches by which a kind is recognised.
_SAMPLE_LENGTH = 700
_MIN_LINES = SENTENCES + 1  # A shorter document is quoted whole, whatever its kind.
_MAX_HEADINGS = 20
_SURE = 0.4  # A sentence that is less likely to answer gives way to a row of a statement.
_SALIENCE_WEIGHT = 0.5  # Beside a lead's probability, where there isn't room for every lead.


class Quoted(NamedTuple):
    """A point, with the line that it quotes unless it describes a table."""

    sentence: SummarySentence
    line: Line | None = None


def quoted(line: Line, label: str) -> Quoted:
    text = f"{line.lead_in} {line.text}".strip()
    return Quoted(SummarySentence(text=text, sources=line.sources, label=label), line)


@dataclass(frozen=True)
class Chooser:
    model: Encoder
    reranker: Callable[[], Reranker | None]

    def kind_of(self, item: Item) -> Kind:
        sample = sample_of(item)
        if item.is_sheet or len(item.lines) < _MIN_LINES or is_foreign(" ".join(sample)):
            return GENERAL
        headings = dict.fromkeys(filter(None, (line.label for line in item.lines)))
        usual = [name for name in headings if len(name.split()) <= 2]  # Longer ones give the topic.
        return recognised(sample, ". ".join(usual[:_MAX_HEADINGS]) * (len(usual) > 2), self.model)

    def points(self, item: Item, kind: Kind, length: Length) -> list[Quoted]:
        """Choose the points. Those that answer the kind's questions come first, in its order."""
        lines = list(item.lines)
        leads = Finder(lines, self.model, self.reranker()).leads(kind.points) if kind.points else []
        for point in kind.points:
            is_said = any(one.point is point and one.probability >= _SURE for one in leads)
            if not is_said and (found := statement_row(item.tables, point.rows)):
                evidence = item.row_at(found[0])
                leads = [one for one in leads if one.point is not point]
                leads.append(Lead(point, len(lines), _SURE))
                lines.append(Line(found[1], evidence, evidence.passage.sentences[-1]))
        (scores,) = salience([lines])
        leads.sort(key=lambda lead: -lead.probability - _SALIENCE_WEIGHT * scores[lead.row])
        asked = {lead.row: lead.point for lead in leads}
        alone = [at for at, line in enumerate(lines) if at in asked or stands_alone(line)]
        rows = alone or list(range(len(lines)))
        parts = _parts(lines)
        options = [Option(lines[at].text, scores[at], parts[at]) for at in rows]
        first = [rows.index(at) for at in asked]
        length = length.or_else(max(SENTENCES, len(asked)))
        chosen = [rows[at] for at in choose(options, length, self.model, first)]
        order = {at: kind.points.index(point) for at, point in asked.items()}
        chosen.sort(key=lambda at: order.get(at, len(kind.points)))
        return [
            quoted(lines[at], asked[at].label if at in asked else lines[at].label or name_of(item))
            for at in chosen
        ]


def table_points(item: Item, length: Length) -> list[Quoted]:
    """Describe a sheet's tables, the longest first. Each description cites its table's first row."""
    found = (
        SummarySentence(
            text=text,
            sources=evidence.cite(evidence.passage.sentences[-1:]),
            label=name or name_of(item),
        )
        for table in sorted(item.tables, key=lambda table: -len(table.rows))
        for evidence, name in [(item.row_at(table.rows[0].start), _own_title(table, item.tables))]
        for text in described(table, name)
    )
    kept, room = list[Quoted](), length.words or float("inf")
    for sentence in islice(found, length.or_else(2 * SENTENCES).most_sentences):
        if (room := room - len(sentence.text.split())) >= 0 or not kept:
            kept.append(Quoted(sentence))
    return kept


def _own_title(table: Table, tables: Sequence[Table]) -> str:
    """Return the lines of a table's title that set it apart from the others in its file."""
    lines = table.title.split("\n")
    return ", ".join([line for line in lines if not all(line in one.title for one in tables)][-3:])


def name_of(item: Item) -> str:
    """Return a document's title if that is short, and else its file's name."""
    is_short = 0 < len(item.title.split()) <= 10 and not item.is_sheet
    return " ".join(item.title.split()) if is_short else item.files[0].path.stem


def sample_of(item: Item) -> list[str]:
    """Return a document's opening, and stretches from evenly spaced places after it."""
    step = max(1, len(item.passages) // _SAMPLED)
    starts = range(0, len(item.passages), step)[:_SAMPLED]
    runs = ("".join(one.passage.text for one in item.passages[at : at + 4]) for at in starts)
    return [" ".join(text.split())[:_SAMPLE_LENGTH] for text in runs]


def _parts(lines: Sequence[Line]) -> list[tuple[str, ...]]:
    """Give each line its section, at the outermost level at which the document has several."""
    paths = [line.sentence.place.section for line in lines]
    depth = next((at for at in range(1, 4) if len({path[:at] for path in paths}) > 2), 4)
    return [path[:depth] for path in paths]
