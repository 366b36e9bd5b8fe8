"""Making a multilingual encoder affordable, and an encoder of ours small enough to pass around."""

import json
from typing import Any

import numpy as np
import torch
from transformers import PreTrainedModel

from nepali_study.data import articles as labelled
from nepali_study.errors import StudyError
from nepali_study.evaluation.statistics import ratio_interval
from nepali_study.jobs import Job
from nepali_study.storage import Artifact
from nepali_study.tokenization import saving, trimming
from nepali_study.tokenization import words as word_counts
from nepali_study.training import models
from nepali_study.training.masking import Blocks
from nepali_study.training.pretraining import REPORTED_RATES, block_losses


@torch.no_grad()
def _rebuild(model: PreTrainedModel, sources: list[list[int]]) -> None:
    """Give the model a vocabulary in which each piece is the mean of some old ones."""
    flat = torch.tensor([number for each in sources for number in each])
    starts = torch.tensor(np.cumsum([0, *map(len, sources[:-1])]))
    head = model.get_output_embeddings()
    old = [model.get_input_embeddings().weight, head.weight, head.bias[:, None]]
    new = [torch.nn.functional.embedding_bag(flat, table, starts) for table in old]
    model.resize_token_embeddings(len(sources), mean_resizing=False)
    head = model.get_output_embeddings()
    for table, values in zip([model.get_input_embeddings().weight, head.weight, head.bias], new, strict=True):
        table.copy_(values.squeeze(1))


def convert(
    job: Job, encoder: Artifact, layers: int | None, words: Artifact, onto: Artifact | None = None
) -> dict[str, Any]:
    """The encoder's first layers, with its own pieces for these words, or moved `onto` our tokenizer."""
    model, theirs = models.load_masked_lm(encoder.path, layers), saving.load(encoder.path)
    if onto:
        sources = trimming.spellings(saving.load(onto.path), theirs)
        saving.load(onto.path).save_pretrained(job.out)
    else:
        kept = trimming.needed(theirs, word_counts.load(words))
        trimming.save_trimmed(theirs, kept, models.window(model, theirs), job.out)
        sources = [[number] for number in kept]
    ours = saving.load(job.out)
    if hasattr(model.base_model.embeddings, "padding_idx") and ours.pad_token_id != theirs.pad_token_id:
        raise StudyError(f"{encoder.name} counts positions from its padding id, which would change.")
    _rebuild(model, sources)
    roles = [
        role for role in ("pad", "bos", "eos", "cls", "sep") if hasattr(model.config, f"{role}_token_id")
    ]
    model.config.update({f"{role}_token_id": getattr(ours, f"{role}_token_id") for role in roles})
    model.save_pretrained(job.out)
    return {"pieces": len(ours), "pieces_before": len(theirs), "weights": model.num_parameters()}


def release(job: Job, encoder: Artifact, articles: Artifact, block: int) -> dict[str, Any]:
    """Store the weights in float16, to load as float32, and measure what is stored on the test texts."""
    tokenizer = saving.load(encoder.path)
    tokenizer.save_pretrained(job.out)
    tokenizer.backend_tokenizer.save(str(job.out / "tokenizer.json"), pretty=False)
    models.load_masked_lm(encoder.path).half().save_pretrained(job.out)
    config = json.loads((job.out / "config.json").read_bytes()) | {"dtype": "float32"}
    (job.out / "config.json").write_text(json.dumps(config, indent=1), encoding="utf-8")

    model, texts = models.load_masked_lm(job.out), list(labelled.load(articles, "test").text)
    ids = tokenizer(texts, split_special_tokens=True, verbose=False).input_ids
    blocks = Blocks(np.concatenate([each[1:] for each in ids]), block, tokenizer)
    losses, predicted = block_losses(model, blocks.fixed(len(blocks), REPORTED_RATES[0]))
    return {
        "megabytes": (job.out / "model.safetensors").stat().st_size / 1e6,
        "mask_rate": REPORTED_RATES[0],
        "test_loss": losses.sum() / predicted.sum(),
        "interval": ratio_interval(losses, predicted),
    }
