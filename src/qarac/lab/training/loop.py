"""The one training loop. It runs on a CPU, on a GPU, and in several processes under `accelerate launch`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from torch import Tensor, nn

from qarac.errors import InputError, QaracError
from qarac.lab.modules.base import trained_tensors
from qarac.lab.training.recipe import Recipe
from qarac.lab.training.run_folder import RunFolder, Scores
from qarac.lab.training.tasks.protocol import Draw, Task

Observer = Callable[[int, dict[str, float], Scores | None], None]
"""Called after each step with its number and its losses, and with the scores when there are new ones."""


def fit(
    accelerator: Accelerator, task: Task, recipe: Recipe, output: Path, observe: Observer
) -> list[Scores]:
    """Train, from the folder's checkpoint if it has one, and save the model there."""
    folder = RunFolder(output, recipe)
    module = task.module.to(accelerator.device)
    for layer in module.modules():
        if recipe.dropout_rate and isinstance(layer, nn.Dropout):
            layer.p = recipe.dropout_rate
    adam = _optimizer(module, recipe)
    history = folder.resume(module, adam)
    with _holding_still(adam):
        model, optimizer = accelerator.prepare(module, adam)

    has_dropout = recipe.dropout or recipe.dropout_rate > 0
    weights = {name: weight for name, weight in recipe.losses.items() if weight}

    def run(split: str, step: int) -> dict[str, Tensor]:
        number = step * accelerator.num_processes + accelerator.process_index
        draw = Draw(split, recipe.seed, number)
        torch.manual_seed(draw.random.getrandbits(63))
        batch = send_to_device(task.batch(draw), accelerator.device)
        with _holding_still(adam):
            values: dict[str, Tensor] = model.train(split == "train" and has_dropout)(*batch)
        if unknown := set(weights) - set(values):
            raise InputError(f"This task has no loss {unknown.pop()}. It has: {', '.join(values)}")
        return values

    def mean(batches: Iterable[dict[str, Tensor]]) -> dict[str, float]:
        rows = list(batches)
        local = torch.stack([torch.stack(list(row.values())) for row in rows]).mean(dim=0)
        return dict(zip(rows[0], accelerator.reduce(local, "mean").tolist(), strict=True))

    @torch.no_grad()
    def dev_scores() -> dict[str, float]:
        return mean(run("dev", number) for number in range(recipe.dev_batches))

    history = history or [Scores(0, {}, dev_scores())]
    recent = []
    for step in range(history[-1].step + 1, recipe.steps + 1):
        for group in optimizer.param_groups:
            group["lr"] = recipe.rate_at(step - 1) * group["multiple"]
        values = run("train", step - 1)
        loss = torch.stack([weight * values[name] for name, weight in weights.items()]).sum()
        if not loss.isfinite():
            message = f"The loss became {loss.item()} at step {step}. Try a lower learning_rate."
            raise QaracError(message)
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(module.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        recent.append({name: value.detach() for name, value in values.items()})

        scores = None
        if step % recipe.report_every == 0 or step == recipe.steps:
            scores = Scores(step, mean(recent), dev_scores())
            history.append(scores)
            recent = []
        if accelerator.is_main_process:
            if scores:
                folder.save_checkpoint(module, adam, history)
            observe(step, {name: values[name].item() for name in weights}, scores)

    if accelerator.is_main_process:
        folder.save_model(module)
    accelerator.wait_for_everyone()
    return history


@contextmanager
def _holding_still(optimizer: torch.optim.Optimizer) -> Iterator[None]:
    """Take no gradient for the parameters whose rate is 0. They stay trainable, and so are saved."""
    groups = (group for group in optimizer.param_groups if not group["multiple"])
    held = nn.ParameterList(parameter for group in groups for parameter in group["params"])
    held.requires_grad_(False)
    try:
        yield
    finally:
        held.requires_grad_(True)


def _optimizer(module: nn.Module, recipe: Recipe) -> torch.optim.AdamW:
    groups: dict[float, list[nn.Parameter]] = {}
    for name, parameter in trained_tensors(module).items():
        rates = (rate for prefix, rate in recipe.rates.items() if name.startswith(prefix))
        groups.setdefault(next(rates, 1.0), []).append(parameter)
    settings = [{"params": group, "multiple": multiple} for multiple, group in groups.items()]
    return torch.optim.AdamW(settings, weight_decay=recipe.weight_decay, fused=True)
