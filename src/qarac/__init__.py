"""Answers from your own documents, with the evidence quoted."""

import os

# Both libraries report usage unless told otherwise before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

from qarac import released
from qarac.comparing.changes import Change, Changes
from qarac.comparing.files import compare
from qarac.errors import InputError, NotFoundError, QaracError, TruncationWarning
from qarac.index import Index
from qarac.inference.encoder.model import Model, load
from qarac.inference.runtime.options import Runtime
from qarac.mining.mine import mine
from qarac.reasoning.conclusions import reason
from qarac.results import (
    Action,
    Adaptation,
    Answer,
    Cell,
    Check,
    Checks,
    Conclusion,
    Conflict,
    Conflicts,
    DocumentAnswer,
    DocumentCheck,
    DocumentHits,
    Excerpt,
    Exploration,
    Group,
    Hit,
    Hits,
    Instruction,
    ListedFile,
    Packing,
    Problem,
    Report,
    ScreenObject,
    SearchScores,
    Source,
    Status,
    Step,
    Summary,
    SummarySentence,
    TableRow,
    TableView,
    Translation,
    UsedRow,
    Working,
)
from qarac.reviewing.grid import Review, ReviewCell, ReviewRow
from qarac.steps.following import Guide
from qarac.summaries.summary import summarize

released.install()

__version__ = "0.1.0"

__all__ = [
    "Action",
    "Adaptation",
    "Answer",
    "Cell",
    "Change",
    "Changes",
    "Check",
    "Checks",
    "Conclusion",
    "Conflict",
    "Conflicts",
    "DocumentAnswer",
    "DocumentCheck",
    "DocumentHits",
    "Excerpt",
    "Exploration",
    "Group",
    "Guide",
    "Hit",
    "Hits",
    "Index",
    "InputError",
    "Instruction",
    "ListedFile",
    "Model",
    "NotFoundError",
    "Packing",
    "Problem",
    "QaracError",
    "Report",
    "Review",
    "ReviewCell",
    "ReviewRow",
    "Runtime",
    "ScreenObject",
    "SearchScores",
    "Source",
    "Status",
    "Step",
    "Summary",
    "SummarySentence",
    "TableRow",
    "TableView",
    "Translation",
    "TruncationWarning",
    "UsedRow",
    "Working",
    "compare",
    "load",
    "mine",
    "reason",
    "summarize",
]
