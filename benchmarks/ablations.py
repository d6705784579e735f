"""Short runs of the shipped model's first stage, each with one departure from the specification undone.

python benchmarks/ablations.py DATA OUTPUT [RUN ...]

Every run has the same seed, steps and batches, and is scored on dev splits.
"""

import json
import sys
from pathlib import Path

import qarac
from qarac.lab import datasets
from qarac.lab.evaluation.bench import Bench
from qarac.lab.evaluation.objectives import score_consistency, score_ranking
from qarac.lab.training.recipe import load_recipe
from qarac.lab.training.train import train

SHORT = (
    "then={} steps=25 report_every=25 dev_batches=3 "
    "batch.sentences=2 batch.questions=8 batch.reasoning=6 batch.consistency=32"
)
RUNS = {
    "whole": "",
    "no-wording": "model.wording_size=0",
    "original-corpora": 'sources=["wikiqa","avicenna","snli"]',
    "no-ranking": "losses.ranking=0 losses.question_answering=1",
    "no-anchor": "losses.anchor=0",
    "no-unit-length": "model.unit_length=false",
    "no-stance": "model.stance_size=0",
    "shared-stance-base": "model.stance_base=false",
    "no-ordinal": "losses.ordinal=0",
    "whole-decoder": "model.decoder_layers=0",
    "no-adapters": "model.adapter_rank=0",
}


def main(data: Path, output: Path, names: list[str]) -> None:
    for name in names or RUNS:
        recipe = load_recipe("small", f"{SHORT} {RUNS[name]}".split())
        prepared = output / "+".join(recipe.sources)
        if not datasets.is_prepared(prepared):
            datasets.prepare(data, prepared, recipe.sources)
        losses = train(recipe, prepared, output / name)[-1].dev
        bench = Bench(data=data, model=qarac.load(output / name), split="dev", sample=25)
        print(
            name, json.dumps(losses | score_ranking(bench) | score_consistency(bench)), flush=True
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
