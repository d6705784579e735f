"""Haystack's extractive pipeline, with a retriever, a ranker and a reader on qarac's base models.

As a script, it answers one question from a saved document store, or from a folder of PDFs.
"""

import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"

from haystack import Document, Pipeline
from haystack.components.converters import PyPDFToDocument
from haystack.components.preprocessors import DocumentSplitter
from haystack.components.retrievers.in_memory import InMemoryEmbeddingRetriever
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack_integrations.components.embedders.sentence_transformers import (
    SentenceTransformersDocumentEmbedder,
    SentenceTransformersTextEmbedder,
)
from haystack_integrations.components.rankers.sentence_transformers import (
    SentenceTransformersSimilarityRanker,
)
from haystack_integrations.components.readers.transformers import TransformersExtractiveReader

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
READER = "deepset/tinyroberta-squad2"
RANKED, READ = 20, 3  # The most passages that qarac reranks, and reads for a fact.


def indexed(texts: Iterable[str]) -> InMemoryDocumentStore:
    documents = DocumentSplitter().run([Document(content=text) for text in texts])["documents"]
    embedder = SentenceTransformersDocumentEmbedder(model=ENCODER, progress_bar=False)
    embedder.warm_up()
    store = InMemoryDocumentStore()
    store.write_documents(embedder.run(documents)["documents"])
    return store


def answerer(store: InMemoryDocumentStore) -> Callable[[str], str | None]:
    pipeline = Pipeline()
    pipeline.add_component(
        "embedder", SentenceTransformersTextEmbedder(model=ENCODER, progress_bar=False)
    )
    pipeline.add_component("retriever", InMemoryEmbeddingRetriever(store, top_k=RANKED))
    pipeline.add_component("ranker", SentenceTransformersSimilarityRanker(model=RANKER, top_k=READ))
    pipeline.add_component(
        "reader", TransformersExtractiveReader(model=READER, top_k=1, no_answer=False)
    )
    pipeline.connect("embedder.embedding", "retriever.query_embedding")
    pipeline.connect("retriever.documents", "ranker.documents")
    pipeline.connect("ranker.documents", "reader.documents")

    def answer(question: str) -> str | None:
        query = {"query": question}
        result = pipeline.run({"embedder": {"text": question}, "ranker": query, "reader": query})
        return next((answer.data for answer in result["reader"]["answers"]), None)

    return answer


def opened(path: Path) -> InMemoryDocumentStore:
    if path.is_file():
        return InMemoryDocumentStore.load_from_disk(str(path))
    documents = PyPDFToDocument().run(sorted(path.glob("*.pdf")))["documents"]
    return indexed(document.content for document in documents)


if __name__ == "__main__":
    print(answerer(opened(Path(sys.argv[1])))(sys.argv[2]))
