"""Comparing encoders whose tokenizers differ: the same words are masked, and the loss is per character."""

import json
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForMaskedLM

from nepali_study import storage
from nepali_study.data import articles as labelled
from nepali_study.data.text import script_share
from nepali_study.errors import StudyError
from nepali_study.evaluation import predictions, statistics
from nepali_study.jobs import Job
from nepali_study.storage import Artifact
from nepali_study.tokenization import saving
from nepali_study.training import device, models
from nepali_study.training.pretraining import block_losses
from nepali_study.training.shortcuts import IGNORE

FILE = "bits.json"
_MASKED = 0.15
_LONGEST = 40  # characters; anything longer is an address, or text without its spaces


def passages(texts: list[str], words: int) -> list[tuple[list[str], set[int]]]:
    """A passage from each text, and which of its words are masked. They depend on the texts alone."""
    random, found = np.random.default_rng(0), []
    for each in filter(None, ([word for word in text.split() if len(word) <= _LONGEST] for text in texts)):
        start = random.integers(max(len(each) - words, 0) + 1)
        passage = each[start : start + words]
        chosen = random.permutation(len(passage))[: max(round(_MASKED * len(passage)), 1)]
        found.append((passage, set(chosen.tolist())))
    return found


def word_bits(job: Job, encoder: Artifact, articles: Artifact, words: int, script: str) -> dict[str, Any]:
    """All of a masked word's pieces are hidden, and predicted at once."""
    tokenizer = saving.load(encoder.path)
    backend = tokenizer.backend_tokenizer
    backend.encode_special_tokens = True
    model = AutoModelForMaskedLM.from_pretrained(encoder.path).to(device.choose(job.run.device))
    room = models.window(model, tokenizer) - 1
    rows, characters = [], []
    # Garbled text takes dozens of byte tokens a word, or a single unknown one, and would swamp the mean.
    texts = [text for text in labelled.load(articles, "dev").text if script_share(text, script) >= 0.5]
    for passage, chosen in passages(texts, words):
        pieces = [each.ids for each in backend.encode_batch_fast(passage, add_special_tokens=False)]
        if sum(map(len, pieces)) >= room:  # cut short, its masked words would cost no bits
            raise StudyError(f"A passage of {words} words overflows the encoder. Lower recipes.words.")
        hidden = [place in chosen for place, ids in enumerate(pieces) for _ in ids]
        rows.append(torch.tensor([[tokenizer.bos_token_id, *chain(*pieces)], [0, *hidden]]).T)
        characters.append(sum(len(passage[place]) + 1 for place in chosen))  # with its space
    ids, hidden_ids = pad_sequence(rows, True, -1).unbind(2)
    batch = {
        "input_ids": torch.where(
            hidden_ids == 1, tokenizer.mask_token_id, ids.where(ids >= 0, tokenizer.pad_token_id)
        ),
        "attention_mask": (ids >= 0).long(),
        "labels": ids.where(hidden_ids == 1, IGNORE),
    }
    bits = block_losses(model, batch)[0] / np.log(2)
    (job.out / FILE).write_bytes(storage.to_json([bits.tolist(), characters]))
    interval = statistics.ratio_interval(bits, np.array(characters))
    return {"bits_per_character": bits.sum() / sum(characters), "interval": interval, "passages": len(rows)}


def compare(
    job: Job, articles: Artifact, bits: list[Artifact], classifiers: list[Artifact]
) -> dict[str, Any]:
    """The first encoder's scores minus the second's, with paired intervals."""
    (first, characters), (second, _) = (np.array(json.loads((b.path / FILE).read_bytes())) for b in bits)
    tables = (predictions.load(classifier, articles, "dev") for classifier in classifiers)
    gained = np.subtract(*((table.label == table.prediction).to_numpy(int) for table in tables))
    return {
        "bits_per_character": (first - second).sum() / characters.sum(),
        "bits_interval": statistics.ratio_interval(first - second, characters),
        "accuracy": gained.mean(),
        "accuracy_interval": statistics.ratio_interval(gained, np.ones(len(gained))),
    }
