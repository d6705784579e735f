import json

import pytest

from qarac.lab.training.recipe import load_recipe

GAP_COLUMNS = "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref URL"
WOMEN = ["Ann Lee", "Eve Fox", "Amy Day", "Sue Orr"]
MEN = ["Tom Ash", "Bob Ray", "Sam Cox", "Ian Poe"]


def gap_table(people):
    """In each row the pronoun refers to the one who left."""
    lines = [GAP_COLUMNS.split()]
    for names, pronoun in people:
        for first in names:
            for second in sorted(set(names) - {first}):
                text = f"{first} left {second}. {pronoun} ran."
                where = [pronoun, text.index(f"{pronoun} ran")]
                labels = [first, 0, "TRUE", second, text.index(second), "FALSE"]
                lines.append([len(lines), text, *where, *labels, "url"])
    return "".join("\t".join(map(str, line)) + "\n" for line in lines)


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """A few rows in the formats of GAP, SQuAD and NQ."""
    folder = tmp_path_factory.mktemp("sources")
    (folder / "gap-development.tsv").write_text(gap_table([(WOMEN, "She"), (MEN, "He")]))
    (folder / "gap-validation.tsv").write_text(gap_table([(["Joy Kay", "May Ng"], "She")]))
    texts = [f"Zed{number} is a town. It is old." for number in range(60)]
    articles = [{"paragraphs": [{"context": text} for text in texts]}]
    (folder / "train-v2.0.json").write_text(json.dumps({"data": articles}))
    (folder / "nq-open-oracle.jsonl").write_text("")
    return folder


@pytest.fixture(scope="session")
def trained(tiny, sources, tmp_path_factory):
    """A tiny pointer after a short run: (recipe, folder, history)."""
    from qarac.lab.training.train import train

    changes = (
        f"model.base={tiny()[2]} model.adapter_rank=4 model.hidden_size=32 model.key_size=8 "
        "model.window=48 batch.labelled=6 batch.generated=6 steps=60 report_every=60 "
        "dev_batches=1 learning_rate=0.01"
    )
    recipe, folder = load_recipe("pronouns", changes.split()), tmp_path_factory.mktemp("pointer")
    with pytest.warns(UserWarning, match="stereotypes"):
        return recipe, folder, train(recipe, sources, folder)
