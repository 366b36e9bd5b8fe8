"""An encoder's states for each text, without fine-tuning: one forward pass, a third of an epoch's cost."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from nepali_study import progress
from nepali_study.data import articles as labelled
from nepali_study.evaluation import ridge
from nepali_study.jobs import Job
from nepali_study.storage import Artifact
from nepali_study.tokenization import saving
from nepali_study.training import batches, device, models, plans, shortcuts, stepping
from nepali_study.training.finetuning import Texts

FIRST, LAST = 16, 12  # tokens: about a dateline, and a byline
_EDGE_LAYERS = 2


def pooled(states: tuple[Tensor, ...], mask: Tensor) -> dict[str, Tensor]:
    """Every layer's mean over the text, and the last layers' means over its start and its end."""
    places = torch.arange(mask.shape[1], device=mask.device)
    spans = torch.stack([mask, mask * (places < FIRST), mask * (places >= mask.sum(1)[:, None] - LAST)], 1)
    shares = spans / spans.sum(2, keepdim=True)
    means = torch.stack([shares @ each.float() for each in states], 1)
    return {"whole": means[:, :, 0].flatten(1), "edges": means[:, -_EDGE_LAYERS:, 1:].flatten(1)}


def embed(
    job: Job, articles: Artifact, encoder: Artifact, layers: int | None, max_words: int, last_words: int
) -> dict[str, Any]:
    table = labelled.load(articles)
    ridge.check_size(len(table))
    machine, tokenizer = device.accelerator(job.run), saving.load(encoder.path)
    model = models.load_classifier(encoder.path, ["", " "], layers, True, job.run.seed).to(machine.device)
    shortcuts.mend_deberta(model)
    tokenizer.model_max_length = models.window(model, tokenizer)
    distinct = table.text.drop_duplicates()
    texts = Texts(list(distinct), [0] * len(distinct), tokenizer, max_words, last_words)
    groups, parts = batches.by_length(texts.lengths), []
    for step in progress.steps(job.name, 0, len(groups)):
        batch = texts.batch(groups[step])
        ids, mask = batch["input_ids"].to(model.device), batch["attention_mask"].to(model.device)
        with stepping.evaluating(model.device), machine.autocast():
            states = model.base_model(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        parts.append({view: each.cpu().numpy() for view, each in pooled(states, mask).items()})
    views = {view: np.concatenate([part[view] for part in parts]) for view in parts[0]}
    ridge.save_states(job, distinct.iloc[np.concatenate(groups)], views)
    flop = texts.lengths.sum() * plans.token_flop(model, texts.lengths.mean()) / 3
    weights = model.base_model.num_parameters()
    return {"weights": weights, "tflop": flop / 1e12, "hardware": device.describe(machine)}
