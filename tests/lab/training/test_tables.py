import json
import random
from dataclasses import asdict, replace
from itertools import islice

import numpy as np
import pandas as pd
import pytest
import torch
import transformers

import qarac
from qarac.lab.datasets.rows import TableQuestion
from qarac.lab.datasets.sheets.questions import sheets
from qarac.lab.datasets.sheets.written import questions
from qarac.lab.datasets.tabular import as_csv, frame_of
from qarac.lab.modules.base import load_model
from qarac.lab.modules.flattening import flatten
from qarac.lab.modules.tapas_engine import TapasEngine
from qarac.lab.training.recipe import load_recipe
from qarac.lab.training.tasks.crosstabs import CrosstabsTask
from qarac.lab.training.tasks.protocol import Draw
from qarac.lab.training.tasks.ranker import RankerTask
from qarac.lab.training.train import train
from qarac.tables.crosstabs import scorer
from qarac.tables.crosstabs.crosstab import crosstab
from qarac.tables.programs.parts import Links
from qarac.tables.programs.proposals import proposals
from qarac.tables.programs.ranker import Ranker
from qarac.tables.questions.parsing import Question

GRID = [["name", "age"], ["ann", "31"], ["bob", "7"], ["cy di", "52"]]


def prepared(folder, rows):
    for split in ("train", "dev"):
        (folder / f"tables.{split}.jsonl").write_text(
            "\n".join(json.dumps(asdict(row)) for row in rows)
        )
    (folder / "corpora.json").write_text("{}")
    return folder


def test_the_ranker_learns_from_answers_and_runs_the_same_without_torch(tiny, tmp_path):
    rows = [row for _, row in islice(sheets(tmp_path), 6)]
    changes = [
        f"model.base={tiny()[2]}",
        "model.layers=1",
        "batch={sheets=6}",
        "int8=[]",
        "then={}",
    ]
    recipe = load_recipe("ranker", [*changes, "steps=15", "learning_rate=0.004", "dev_batches=1"])
    first, last = train(recipe, prepared(tmp_path, rows), tmp_path / "model")
    assert last.dev["answer"] < first.dev["answer"] / 2

    task, draw = RankerTask(replace(recipe, batch={"sheets": 1}), tmp_path), Draw("dev", 0, 0)
    load_model(tmp_path / "model", task.module.eval())
    with torch.no_grad():
        (logits,) = task.module.logits(*task.batch(draw))
    (row,) = draw.rows(rows, 1)
    links = Links(Question(row.question), frame_of(row.table))
    ranker = Ranker(tmp_path / "model", qarac.Runtime(backend="fp32"))
    np.testing.assert_allclose(
        ranker.probabilities(links, proposals(links)), logits.softmax(0), atol=1e-3
    )


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    """A random TAPAS, saved as Google's are. It chooses every cell of a column, and sums."""
    folder = tmp_path_factory.mktemp("tapas")
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "[EMPTY]",
        "name",
        "age",
        "ann",
        "bob",
        "cy",
        "di",
        "31",
        "7",
        "52",
        "total",
        "over",
    ]
    (folder / "vocab.txt").write_text("\n".join(words))
    sizes = {
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    config = transformers.TapasConfig(vocab_size=len(words), num_aggregation_labels=4, **sizes)
    model = transformers.TapasForQuestionAnswering(config)
    model.output_bias.data.fill_(9)
    model.aggregation_classifier.bias.data[1] = 9
    model.tapas.embeddings.token_type_embeddings_1.weight.data[2, 0] = 9
    model.column_output_weights.data[0] = 9
    model.save_pretrained(folder)
    return folder


def test_a_table_is_flattened_as_transformers_does_it(checkpoint):
    table = pd.DataFrame(GRID[1:], columns=GRID[0], dtype=object)
    theirs = transformers.TapasTokenizer(str(checkpoint / "vocab.txt"))(table, "age over 31")
    tokenizer = TapasEngine(checkpoint)._tokenizer
    ours = flatten(tokenizer, Question("age over 31"), frame_of(as_csv(GRID)), [0, 1, 2], 512)
    assert [token.id for token in ours] == theirs["input_ids"]
    assert [list(token[1:]) for token in ours] == theirs["token_type_ids"]


def test_a_checkpoint_answers_with_its_working_and_never_from_part_of_a_table(
    checkpoint, docs, write, tmp_path, model
):
    write("ages.csv", as_csv(GRID))
    write("long.csv", as_csv([["name", "age"], *GRID[1:] * 30]))
    index = qarac.Index(tmp_path / "index", model=model, table_engine=TapasEngine(checkpoint))
    index.add(docs)
    answer = index.ask("total age", within="ages.csv")
    assert (answer.text, answer.working.operation) == ("90", "sum of age, 3 rows")
    with pytest.warns(UserWarning, match="too large for TAPAS"):
        assert index.ask("total age", within="long.csv").text is None


@pytest.mark.parametrize("objective", ["weak", "strong"])
def test_tapas_learns_after_masked_pretraining(tiny, tmp_path, objective):
    chance, rows = random.Random(0), []
    for _ in range(16):
        ages = chance.sample(range(1, 10), 3)
        table = as_csv([["n", "a"], *zip("xyz", ages, strict=True)])
        rows.append(TableQuestion(table, "first", ("x",), "own", ((0, 0),)))
    changes = [f"model.base={tiny()[2]}", "model.layers=1", "batch.rows={own=8}", "dev_batches=1"]
    then = f"then={{length=8, batch={{objective='{objective}'}}}}"
    recipe = load_recipe("tables", [*changes, then, "steps=5", "learning_rate=0.01"])
    first, last = train(recipe, prepared(tmp_path, rows), tmp_path / "model")
    assert last.dev["loss"] < first.dev["loss"] / 2
    links = Links(Question("first"), frame_of(rows[0].table))
    assert TapasEngine(tmp_path / "model").solve(links, ())[0].result.values == ("x",)


def test_the_cell_scorer_learns_from_answers_and_runs_the_same_without_torch(tiny, tmp_path):
    rows = list(islice(questions("statements", lambda table: True), 4))
    changes = [f"model.base={tiny()[2]}", "batch={statements=4}", "steps=30", "dev_batches=1"]
    recipe = load_recipe("crosstabs", changes)
    first, last = train(recipe, prepared(tmp_path, rows), tmp_path / "model")
    assert last.dev["answer"] < first.dev["answer"] / 2

    task, draw = (
        CrosstabsTask(replace(recipe, batch={"statements": 1}), tmp_path),
        Draw("dev", 0, 0),
    )
    load_model(tmp_path / "model", task.module.eval())
    (((arrays, _),),) = task.batch(draw)
    with torch.no_grad():
        given = arrays._make(array.float() for array in arrays)
        scores, others = scorer.logits(dict(task.module.named_parameters()), given)
    (row,) = draw.rows(rows, 1)
    grid = crosstab(frame_of(row.table).table)
    reading = scorer.CellScorer(tmp_path / "model").read(row.question, grid.table.title, grid)
    expected = torch.cat([scores.flatten(), others]).log_softmax(0)[-1]
    assert np.log(reading.deferral) == pytest.approx(expected.item(), abs=0.1)
