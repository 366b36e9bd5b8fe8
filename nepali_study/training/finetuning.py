"""Fine-tuning an encoder to classify, with one setting."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from nepali_study.data import articles as labelled
from nepali_study.evaluation import predictions, selection
from nepali_study.jobs import Job
from nepali_study.params import Setting
from nepali_study.storage import Artifact
from nepali_study.tokenization import saving
from nepali_study.training import loop, models, shortcuts, stepping

_POOL = 50  # batches whose texts are sorted by length together
_EVAL_TOKENS = 4096  # in one forward pass


class Texts:
    """One split, tokenized."""

    def __init__(
        self, texts: list[str], labels: list[int], tokenizer: PreTrainedTokenizerBase, max_words: int | None
    ) -> None:
        # The tokenizer makes this cut too, but slowly, and afresh after each special token in a text.
        most, special = max_words or tokenizer.model_max_length, tokenizer.all_special_tokens
        cut = [t if any(s in t for s in special) else " ".join(t.split(" ", most)[:most]) for t in texts]
        parts = (tokenizer(cut[i : i + 1000], truncation=True).input_ids for i in range(0, len(cut), 1000))
        self.ids = [torch.tensor(ids) for part in parts for ids in part]
        self.lengths = np.array([len(ids) for ids in self.ids])
        self.labels = torch.tensor(labels)
        self.pad, self.window = tokenizer.pad_token_id, tokenizer.model_max_length

    def batch(self, rows: np.ndarray) -> shortcuts.Batch:
        ids = torch.nn.utils.rnn.pad_sequence([self.ids[row] for row in rows], True, self.pad)
        # Each new width costs kernels and memory of its own, so keep the widths few.
        ids = torch.nn.functional.pad(
            ids, (0, min(-ids.shape[1] % 8, self.window - ids.shape[1])), value=self.pad
        )
        mask = torch.arange(ids.shape[1]) < torch.from_numpy(self.lengths[rows])[:, None]
        return {"input_ids": ids, "attention_mask": mask.long(), "labels": self.labels[rows]}

    def epoch(self, size: int, random: np.random.Generator) -> list[np.ndarray]:
        """Batches in a random order, each of texts of like length, so that little is padding."""
        # A small data set gets small pools, or every epoch would have the same batches.
        pool = size * min(_POOL, len(self.ids) // (8 * size) + 1)
        pools = np.split(random.permutation(len(self.ids)), range(pool, len(self.ids), pool))
        rows = np.concatenate([each[np.argsort(self.lengths[each], kind="stable")] for each in pools])
        batches = np.split(rows, range(size, len(rows), size))
        return [batches[number] for number in random.permutation(len(batches))]

    def logits(self, model: PreTrainedModel) -> torch.Tensor:
        rows = np.argsort(self.lengths, kind="stable")
        size = max(_EVAL_TOKENS // self.lengths.max(), 1)
        batches = map(self.batch, np.split(rows, range(size, len(rows), size)))
        return torch.cat([stepping.predict(model, batch)[0].cpu() for batch in batches])[np.argsort(rows)]


def finetune(
    job: Job,
    articles: Artifact,
    encoder: Artifact,
    setting: Setting,
    max_words: int | None,
    layers: int | None = None,
    pretrained: bool = True,
    with_test: bool = True,
) -> dict[str, Any]:
    """Saves the epoch that is best on dev. Test accuracy is recorded for the paper's protocol alone."""
    table = labelled.load(articles)
    classes = sorted(set(table.label))
    model = models.load_classifier(encoder.path, classes, layers, pretrained, job.run.seed)
    weights = model.num_parameters()
    original = saving.load(encoder.path)
    saving.save_for_raw_text(original, max_words, models.window(model, original), job.out)
    tokenizer = saving.load(job.out)
    splits = {
        name: Texts(
            list(part.text), [model.config.label2id[label] for label in part.label], tokenizer, max_words
        )
        for name, part in table.groupby("split")
        if with_test or name != "test"
    }
    used = torch.cat(
        [torch.tensor([tokenizer.pad_token_id]), *(ids for s in splits.values() for ids in s.ids)]
    )
    train = splits.pop("train")
    per_epoch = math.ceil(len(train.ids) / setting.batch_size)

    @lru_cache(1)
    def epoch(number: int) -> list[np.ndarray]:
        return train.epoch(setting.batch_size, np.random.default_rng([job.run.seed, number, 3]))

    def evaluate(step: int, curve: loop.Curve) -> dict[str, float]:
        logits = {name: texts.logits(model) for name, texts in splits.items()}
        guesses = {name: values.argmax(1) for name, values in logits.items()}
        dev_loss = torch.nn.functional.cross_entropy(logits["dev"], splits["dev"].labels).item()
        point = {"epoch": step // per_epoch, "dev_loss": dev_loss}
        point |= {
            f"{name}_accuracy": (guesses[name] == s.labels).double().mean().item()
            for name, s in splits.items()
        }
        if selection.best_point([*curve, point]) is point:
            # Named by epoch: a resumed job may repeat an epoch, and must still find the best before it.
            loop.save(job.scratch / f"{point['epoch']}.pt", {"model": model.state_dict(), **guesses})
        return point

    with shortcuts.only_embeddings_of(model, used.unique()):
        results = loop.train(
            job,
            model,
            setting,
            lambda step: train.batch(epoch(step // per_epoch)[step % per_epoch]),
            range(per_epoch, per_epoch * setting.epochs + 1, per_epoch),
            evaluate,
        )
        chosen = selection.best_point(results["curve"])
        best = torch.load(job.scratch / f"{chosen['epoch']}.pt", map_location="cpu", weights_only=True)
        model.cpu().load_state_dict(best["model"])
    model.save_pretrained(job.out)
    for name in splits:
        predictions.save(job, [classes[number] for number in best[name].tolist()], name)
    return results | {"weights": weights, "chosen": chosen}
