"""Scores a multilingual encoder: on translations, and on questions in another language."""

from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from qarac.inference.runtime.checkpoint import Floats
from qarac.lab.datasets.parallel import tatoeba_pairs
from qarac.lab.evaluation import collections
from qarac.lab.evaluation.bench import Bench, Figures, cached_folder
from qarac.lab.evaluation.metrics import precision_recall_f1
from qarac.mining.mine import mine
from qarac.text.language import is_foreign

_UNIVERSAL_ENCODER = "ara cmn deu fra ita jpn kor nld pol por rus spa tha tur"
_XTREME = """afr ara ben bul cmn deu ell est eus fin fra heb hin hun ind ita jav jpn kat kaz kor mal mar
    nld pes por rus spa swh tam tel tgl tha tur urd vie"""
_UNSEEN_BY_LASER = """ang arq arz ast awa ceb cha csb cym dsb fao fry gla gsw hsb jav max mon nno nov orv
    pam pms swg tuk tzl war xho yid"""
_MINED_LANGUAGES = {"dev": ("ita", "por", "jpn"), "test": ("spa", "fra", "cmn")}
_QUESTION_LANGUAGES = ("de", "es", "zh", "ar")
_QUESTIONS_ASKED = 25


def score_tatoeba(bench: Bench) -> Figures:
    """Measure how often the nearest sentence is the translation, into English and out of it alike.

    A sample is of languages, since a smaller pool of sentences would be easier.
    """
    pairs = tatoeba_pairs(bench.data)
    known: dict[str, Floats] = {}  # Languages share many English sentences.
    accuracy = {}
    for code in bench.each("Matching translations", bench.sampled(list(pairs))):
        foreign, english = zip(*pairs[code], strict=True)
        new = [text for text in dict.fromkeys(english) if text not in known]
        known.update(zip(new, bench.model.embed_texts(new), strict=True))
        cosines = bench.model.embed_texts(foreign) @ np.transpose([known[text] for text in english])
        right = np.arange(len(cosines))
        accuracy[code] = [float(np.mean(cosines.argmax(axis) == right)) for axis in (1, 0)]
    groups = {
        "universal_sentence_encoder": set(_UNIVERSAL_ENCODER.split()),
        "xtreme": set(_XTREME.split()),
        "laser": set(pairs) - set(_UNSEEN_BY_LASER.split()),
        "all": set(pairs),
    }
    return {
        name: {
            "languages": len(rows),
            "accuracy": fmean(map(fmean, rows)),
            "into_english": fmean(row[0] for row in rows),
        }
        for name, codes in groups.items()
        if (rows := [accuracy[code] for code in codes if code in accuracy])
    } | {"by_language": {code: fmean(both) for code, both in accuracy.items()}}


def score_mining(bench: Bench) -> Figures:
    """Score `mine` on two files that hold both sides of a third of the pairs, and one side of the rest."""
    pairs, figures = tatoeba_pairs(bench.data), {}
    for code in bench.each("Mining", _MINED_LANGUAGES[bench.split]):
        rows = bench.sampled(pairs[code])
        whole = rows[::3]
        sides = {
            "own": [foreign for foreign, _ in whole + rows[1::3]],
            "english": [english for _, english in whole + rows[2::3]],
        }
        texts = {name: "\n".join(sorted(lines)) for name, lines in sides.items()}
        folder = cached_folder(f"mining-{code}", texts)
        mined = mine(folder / "own.txt", folder / "english.txt", model=bench.model)
        found = {(pair.first.quote, pair.second.quote) for pair in mined}
        right = len(found & {(foreign.strip(), english.strip()) for foreign, english in whole})
        figures[code] = {"pairs": len(whole)} | precision_recall_f1(right, len(found), len(whole))
    return figures | {"f1": fmean(row["f1"] for row in figures.values())}


def score_crossing(bench: Bench) -> Figures:
    """Search XQuAD's English paragraphs in other languages. One article in six is the dev split.

    `ask` is scored on a few of the questions: its sentence is right if it holds the English answer.
    """
    english = _paragraphs(bench, "en")
    index, _ = bench.indexed("xquad-paragraphs", {key: english[key]["context"] for key in english})
    answers = {qa["id"]: qa["answers"][0]["text"] for row in english.values() for qa in row["qas"]}
    is_dev = bench.split == "dev"
    in_split = [key for key in english if (int(key[1:].partition("-")[0]) % 6 == 0) == is_dev]
    figures = {}
    for code in _QUESTION_LANGUAGES:
        translated = _paragraphs(bench, code)
        questions = bench.sampled([(key, qa) for key in in_split for qa in translated[key]["qas"]])
        found = []
        for key, qa in bench.each(f"Searching in {code}", questions):
            names = (Path(hit.source.path).stem for hit in index.search(qa["question"], 5))
            found.append(key in list(dict.fromkeys(names))[:3])
        asked = [qa for _, qa in questions[:: max(1, len(questions) // _QUESTIONS_ASKED)]]
        replies = [(index.ask(qa["question"]), answers[qa["id"]]) for qa in asked]
        right = [wanted in reply.text for reply, wanted in replies if reply.text]
        figures[code] = {
            "questions": len(questions),
            "in_top_3": fmean(found),
            "asked": len(asked),
            "answered": len(right) / len(asked),
            "sentence_right": sum(right) / max(1, len(right)),
        }
    return figures | {"in_top_3": fmean(row["in_top_3"] for row in figures.values())}


def score_identifying(bench: Bench) -> Figures:
    """Measure the share of texts that are taken to be in another language."""
    questions = collections.nq(bench)
    texts = {
        "english_queries": [question.text for question in questions.questions],
        "english_passages": list(questions.documents.values()),
    }
    for code in ("en", *_QUESTION_LANGUAGES):
        rows = _paragraphs(bench, code).values()
        texts[f"{code}_questions"] = [qa["question"] for row in rows for qa in row["qas"]]
        texts[f"{code}_paragraphs"] = [row["context"] for row in rows]
    return {name: fmean(map(is_foreign, bench.sampled(group))) for name, group in texts.items()}


def _paragraphs(bench: Bench, code: str) -> dict[str, Any]:
    return {
        f"d{number}-{place}": paragraph
        for number, article in enumerate(bench.articles(f"xquad/xquad.{code}.json"))
        for place, paragraph in enumerate(article["paragraphs"])
    }
