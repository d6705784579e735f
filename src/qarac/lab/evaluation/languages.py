"""Scores a multilingual encoder: on translations, and on questions in another language."""

import json
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from qarac.inference.runtime.checkpoint import Floats
from qarac.inference.runtime.options import cache_folder
from qarac.lab.datasets.parallel import tatoeba_pairs
from qarac.lab.evaluation import collections
from qarac.lab.evaluation.bench import Bench, Figures, write_folder
from qarac.mining.mine import mine
from qarac.text.language import is_foreign

_USE = "ara cmn deu fra ita jpn kor nld pol por rus spa tha tur"
_XTREME = """afr ara ben bul cmn deu ell est eus fin fra heb hin hun ind ita jav jpn kat kaz kor mal mar
    nld pes por rus spa swh tam tel tgl tha tur urd vie"""
_UNSEEN_BY_LASER = """ang arq arz ast awa ceb cha csb cym dsb fao fry gla gsw hsb jav max mon nno nov orv
    pam pms swg tuk tzl war xho yid"""
_MINED = {"dev": ("ita", "por", "jpn"), "test": ("spa", "fra", "cmn")}
_ASKED = ("de", "es", "zh", "ar")
_SENTENCES_SCORED = 25


def score_tatoeba(bench: Bench) -> Figures:
    """How often the nearest sentence is the translation, into English and out of it alike.

    A sample is of languages, since a smaller pool of sentences would be easier.
    """
    pairs = tatoeba_pairs(bench.data)
    known: dict[str, Floats] = {}  # Languages share many English sentences.
    accuracy = {}
    for code in bench.each("Matching translations", bench.sampled(list(pairs))):
        own, english = zip(*pairs[code], strict=True)
        new = [text for text in dict.fromkeys(english) if text not in known]
        known.update(zip(new, bench.model.embed_texts(new), strict=True))
        cosines = bench.model.embed_texts(own) @ np.transpose([known[text] for text in english])
        right = np.arange(len(cosines))
        accuracy[code] = [float(np.mean(cosines.argmax(axis) == right)) for axis in (1, 0)]
    groups = {
        "universal_sentence_encoder": set(_USE.split()),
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
    """A third of a language's pairs stay whole. The rest give one side each, to one file or the other."""
    pairs, figures = tatoeba_pairs(bench.data), {}
    for code in bench.each("Mining", _MINED[bench.split]):
        rows = bench.sampled(pairs[code])
        whole = rows[::3]
        sides = {
            "own": [own for own, _ in whole + rows[1::3]],
            "english": [english for _, english in whole + rows[2::3]],
        }
        texts = {name: "\n".join(sorted(lines)) for name, lines in sides.items()}
        folder = write_folder(cache_folder() / "evaluation" / f"mining-{code}", texts)
        found = {
            (pair.first.quote, pair.second.quote)
            for pair in mine(folder / "own.txt", folder / "english.txt", model=bench.model)
        }
        right = len(found & {(own.strip(), english.strip()) for own, english in whole})
        figures[code] = {
            "pairs": len(whole),
            "precision": right / max(1, len(found)),
            "recall": right / len(whole),
            "f1": 2 * right / (len(found) + len(whole)),
        }
    return figures | {"f1": fmean(row["f1"] for row in figures.values())}


def score_crossing(bench: Bench) -> Figures:
    """Every paragraph is a document. The questions on one article in six are the dev split.

    `ask` is scored on a few of them: its sentence is right if it holds the English answer.
    """
    english = _paragraphs(bench, "en")
    index, _ = bench.indexed(
        "xquad-paragraphs", {key: row["context"] for key, row in english.items()}
    )
    answers = {
        one["id"]: one["answers"][0]["text"] for row in english.values() for one in row["qas"]
    }
    figures = {}
    for code in _ASKED:
        questions = bench.sampled(
            [
                (key, one)
                for key, row in _paragraphs(bench, code).items()
                if (int(key[1:].partition("-")[0]) % 6 == 0) == (bench.split == "dev")
                for one in row["qas"]
            ]
        )
        found = []
        for key, one in bench.each(f"Searching in {code}", questions):
            names = (Path(hit.source.path).stem for hit in index.search(one["question"], 5))
            found.append(key in list(dict.fromkeys(names))[:3])
        asked = [one for _, one in questions[:: max(1, len(questions) // _SENTENCES_SCORED)]]
        replies = [(index.ask(one["question"]), answers[one["id"]]) for one in asked]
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
    """The share of texts that are taken to be in another language."""
    questions = collections.nq(bench)
    texts = {
        "english_queries": [question.text for question in questions.questions],
        "english_passages": list(questions.documents.values()),
    }
    for code in ("en", *_ASKED):
        rows = _paragraphs(bench, code).values()
        texts[f"{code}_questions"] = [one["question"] for row in rows for one in row["qas"]]
        texts[f"{code}_paragraphs"] = [row["context"] for row in rows]
    return {name: fmean(map(is_foreign, bench.sampled(own))) for name, own in texts.items()}


def _paragraphs(bench: Bench, code: str) -> dict[str, Any]:
    with bench.open(f"xquad/xquad.{code}.json") as stream:
        articles = json.load(stream)["data"]
    return {
        f"d{number}-{place}": paragraph
        for number, article in enumerate(articles)
        for place, paragraph in enumerate(article["paragraphs"])
    }
