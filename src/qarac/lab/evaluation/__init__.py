"""The evaluations behind `qarac eval`. Each reads a data set and returns figures."""

from collections.abc import Callable

from qarac.aliases import StrPath, TaskProgress
from qarac.errors import InputError
from qarac.inference.encoder.model import Model, load
from qarac.lab.evaluation import collections, everyday, languages, verdicts
from qarac.lab.evaluation.answers import score_answers, score_declining, score_search
from qarac.lab.evaluation.bench import Bench, Figures, data_folder
from qarac.lab.evaluation.calibration import fit_calibration
from qarac.lab.evaluation.claims import score_entailment, score_unknowns, score_verdicts
from qarac.lab.evaluation.conclusions import score_conclusions, score_two_steps
from qarac.lab.evaluation.contradictions import score_conflicts, score_disputes
from qarac.lab.evaluation.coreference import score_gap
from qarac.lab.evaluation.editions import score_editions
from qarac.lab.evaluation.files import score_files
from qarac.lab.evaluation.howto.actions import score_steps
from qarac.lab.evaluation.objectives import score_model
from qarac.lab.evaluation.packs import score_packs
from qarac.lab.evaluation.review import fit_wording, score_review
from qarac.lab.evaluation.summaries import (
    score_abstracts,
    score_alterations,
    score_clauses,
    score_extracts,
)
from qarac.lab.evaluation.tables import (
    score_business,
    score_hitab,
    score_offices,
    score_sqa,
    score_tables,
    score_tatqa,
    score_wtq,
)
from qarac.lab.evaluation.word_order import score_word_order
from qarac.summaries.writing import Writer
from qarac.tables.engine import Engine

EVALUATIONS: dict[str, tuple[str, Callable[[Bench], Figures]]] = {
    "everyday": ("Everyday questions on manuals, contracts and filings", everyday.score_everyday),
    "questions": ("The same, on the repository's own questions", everyday.score_questions),
    "emanual": ("The same, on a television's manual", everyday.score_emanual),
    "doc2dial": ("The same, on the pages of two public services", everyday.score_doc2dial),
    "xquad": (
        "Answers on XQuAD English, all paragraphs in one index",
        lambda bench: score_answers(bench, collections.xquad(bench)),
    ),
    "xquad-removed": (
        "How often those questions are answered without their article",
        lambda bench: score_declining(bench, collections.xquad(bench)),
    ),
    "nq": (
        "Answers on the gold passages of Natural Questions",
        lambda bench: score_answers(bench, collections.nq(bench)),
    ),
    "covidqa": (
        "Answers on COVID-QA's full articles",
        lambda bench: score_answers(bench, collections.covidqa(bench)),
    ),
    "scifact": ("Search on SciFact", lambda bench: score_search(bench, collections.scifact(bench))),
    "documents": ("Answers and their places, on real files of many formats", score_files),
    "claims": ("Verdicts of `check` on real manuals and contracts", verdicts.score_claims),
    "contractnli": ("The same, on non-disclosure agreements", verdicts.score_contractnli),
    "disagreements": ("Reworded contradictions of real documents", verdicts.score_disagreements),
    "alarms": (
        "Conflicts that are listed in untouched manuals and contracts",
        verdicts.score_alarms,
    ),
    "conflicts": ("False alarms and planted contradictions in Wikipedia articles", score_conflicts),
    "editions": ("`compare` on contracts with generated edits and new layouts", score_editions),
    "review": ("The standard clauses of contracts that `review` quotes", score_review),
    "review-wording": ("Fits the wording of those clauses on dev data", fit_wording),
    "multinli": ("The verifier on MultiNLI", score_entailment),
    "disputes": ("Whether `check` opposes sentences that the documents hold", score_disputes),
    "scifact-claims": ("Verdicts of `check` on SciFact", score_verdicts),
    "unknown-claims": ("How often `check` says unknown of other subjects", score_unknowns),
    "avicenna": ("Whether anything follows, and what", score_conclusions),
    "qasc": ("Two-step answers beside single-step ones", score_two_steps),
    "tables": ("The three below, together", score_tables),
    "wtq": ("Answers on WikiTableQuestions, the table given", score_wtq),
    "sqa": ("Follow-up questions on SQA, by position", score_sqa),
    "business": ("100 model-labelled questions on ten business sheets", score_business),
    "hitab": ("Answers on HiTab's statistical tables, the table given", score_hitab),
    "tatqa": ("Answers on TAT-QA's financial tables, the table given", score_tatqa),
    "offices": ("Model-labelled everyday questions on an office's sheets", score_offices),
    "tatoeba": ("Finding a sentence's translation, in 112 languages", languages.score_tatoeba),
    "xquad-across": ("XQuAD in English, asked in four other languages", languages.score_crossing),
    "mining": ("`mine` on Tatoeba's pairs among unpaired sentences", languages.score_mining),
    "english": ("Whether text is known to be in another language", languages.score_identifying),
    "summaries": ("ROUGE of the default summaries, beside the first sentences", score_extracts),
    "clauses": ("The key clauses of contracts that a summary covers", score_clauses),
    "abstractive": ("A --writer's summaries of news, with the check and without", score_abstracts),
    "tldr": ("The same, of SciTLDR's abstracts", lambda bench: score_abstracts(bench, "scitldr")),
    "altered": ("How often a changed name or number fails that check", score_alterations),
    "word-order": ("Whether the encoder tells who does what to whom", score_word_order),
    "steps": ("How-to steps: extraction, grounding and whole tasks", score_steps),
    "packs": ("Answers on `nq` from packs of several sizes", score_packs),
    "model": ("The four QARAC objectives", score_model),
    "gap": ("Pronouns on GAP, by gender", score_gap),
    "calibration": ("Fits the confidence of `ask` on dev data", fit_calibration),
}


def describe(name: str) -> str:
    """Return an evaluation's one-line description."""
    return EVALUATIONS[name][0]


def evaluate(
    name: str,
    data: StrPath | None = None,
    *,
    model: Model | None = None,
    table_engine: Engine | None = None,
    writer: Writer | None = None,
    split: str = "test",
    sample: int | None = None,
    progress: TaskProgress = lambda task, done, total: None,
) -> Figures:
    """Run an evaluation and return its figures.

    Args:
        name: A key of `EVALUATIONS`.
        data: The folder that holds a folder for each data set. The default is `QARAC_DATA`.
        model: The encoder to score. The default is the shipped one.
        table_engine: The engine for questions on tables. The default is the shipped one.
        writer: The model that writes summaries, which "abstractive" and "tldr" need.
        split: "dev" for tuning, or "test".
        sample: Use only this many items, drawn with a fixed seed.
        progress: Called with a task's name, the work done and the total.
    """
    if name not in EVALUATIONS:
        raise InputError(f"There is no evaluation {name!r}. Choose from: {', '.join(EVALUATIONS)}")
    bench = Bench(
        data=data_folder(data),
        model=model or load(),
        table_engine=table_engine,
        writer=writer,
        split=split,
        sample=sample,
        progress=progress,
    )
    return EVALUATIONS[name][1](bench)
