"""Scores default summaries beside sumy's TextRank, or with --abstractive, BART's under a second judge."""

import re
from functools import cache

import common

from qarac import SummarySentence
from qarac.lab.evaluation.bench import Bench
from qarac.lab.evaluation.summaries import Article, score_abstracts, score_extracts

JUDGE = "cross-encoder/nli-deberta-v3-small"


class Words:
    """A tokenizer for sumy, whose own would download a pickle."""

    def to_words(self, sentence: str) -> list[str]:
        return re.findall(r"[^\W\d_]+", sentence)


def textrank(article: Article, count: int) -> list[str]:
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.summarizers.text_rank import TextRankSummarizer
    from sumy.utils import get_stop_words

    summarizer = TextRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    sentences = [Sentence(text, Words()) for text in article.sentences]
    return list(map(str, summarizer(ObjectDocumentModel([Paragraph(sentences)]), count)))


@cache
def judge_model():
    from transformers import pipeline

    return pipeline("text-classification", JUDGE)


@cache
def entails(evidence: str, claim: str) -> bool:
    return judge_model()({"text": evidence, "text_pair": claim})["label"] == "entailment"


def judge(article: Article, sentence: SummarySentence) -> bool:
    """Tell whether a sentence follows from the article's closest sentence, or its closest three, by words."""
    words, texts = set(sentence.text.lower().split()), article.sentences
    best = sorted(texts, key=lambda text: -len(words & set(text.lower().split())))[:3]
    options = [best[0], " ".join(sorted(best, key=texts.index))]
    return any(entails(evidence, sentence.text) for evidence in options)


def main() -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("--abstractive", action="store_true")
    options = parser.parse_args()
    if options.abstractive:
        from qarac.lab.modules.writer import Seq2SeqWriter

        bench = Bench(data=options.data, sample=options.sample, writer=Seq2SeqWriter())
        common.report(**score_abstracts(bench, judge=judge))
    else:
        common.report(**score_extracts(common.bench(options), textrank=textrank))


if __name__ == "__main__":
    main()
