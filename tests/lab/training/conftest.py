import json
import random
import socket

import pytest

from qarac.lab.datasets import prepare


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    """Small training sets, made from files in the layout for one's own data."""
    chance = random.Random(0)

    def text():
        return " ".join(chance.choices(["cat", "dog", "ran", "sat", "up", "a", "red", "on"], k=4))

    makers = {
        "questions": lambda: {"question": text() + "?", "answer": text(), "others": [text()]},
        "reasoning": lambda: {"premise0": text(), "premise1": text(), "conclusion": text()},
        "consistency": lambda: {"sentence0": text(), "sentence1": text(), "label": "neutral"},
    }
    own, output = tmp_path_factory.mktemp("own"), tmp_path_factory.mktemp("corpora")
    for name, make in makers.items():
        (own / f"{name}.jsonl").write_text("\n".join(json.dumps(make()) for _ in range(300)))
    prepare(own, output)
    return output


@pytest.fixture(scope="session")
def changes(tiny):
    """Settings that shrink a built-in recipe to a few seconds."""
    sizes = [f"batch.{name}=4" for name in ("sentences", "questions", "reasoning", "consistency")]
    return [
        f"model.base={tiny('roberta')[2]}",
        "steps=6",
        "report_every=2",
        "dev_batches=1",
        *sizes,
    ]


@pytest.fixture
def unused_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]
