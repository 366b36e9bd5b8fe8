"""Fine-tuning an encoder to classify, with one setting."""

from typing import Any

import numpy as np
import torch
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from nepali_study.data import articles as labelled
from nepali_study.evaluation import predictions, selection
from nepali_study.jobs import Job
from nepali_study.params import Setting
from nepali_study.storage import Artifact
from nepali_study.tokenization import normaliser, saving
from nepali_study.training import batches, loop, models, plans, shortcuts, stepping


class Texts:
    """One split, tokenized."""

    def __init__(
        self,
        texts: list[str],
        labels: list[int],
        tokenizer: PreTrainedTokenizerBase,
        max_words: int | None,
        last_words: int = 0,
    ) -> None:
        # The tokenizer makes this cut too, but slowly, and afresh after each special token in a text.
        most, special = max_words or tokenizer.model_max_length, tokenizer.all_special_tokens
        cut = [t if any(s in t for s in special) else normaliser.cut(t, most, last_words) for t in texts]
        parts = (tokenizer(cut[i : i + 1000], truncation=True).input_ids for i in range(0, len(cut), 1000))
        self.ids = [torch.tensor(ids) for part in parts for ids in part]
        self.lengths = np.array([len(ids) for ids in self.ids])
        self.labels = torch.tensor(labels)
        self.pad, self.window = tokenizer.pad_token_id, tokenizer.model_max_length

    def batch(self, rows: np.ndarray) -> shortcuts.Batch:
        ids = batches.padded([self.ids[row] for row in rows], self.pad, self.window)
        mask = torch.arange(ids.shape[1]) < torch.from_numpy(self.lengths[rows])[:, None]
        return {"input_ids": ids, "attention_mask": mask.long(), "labels": self.labels[rows]}

    def logits(self, model: PreTrainedModel) -> torch.Tensor:
        groups = batches.by_length(self.lengths)
        found = torch.cat([stepping.predict(model, self.batch(rows))[0].cpu() for rows in groups])
        return found[np.argsort(np.concatenate(groups))]


def targets(
    labels: torch.Tensor, classes: int, smoothing: float, teacher: Artifact | None = None, share: float = 0
) -> torch.Tensor:
    """The labels themselves, or a probability for each class."""
    if not (smoothing or teacher):
        return labels
    wanted = torch.eye(classes)[labels] * (1 - smoothing) + smoothing / classes
    if teacher:
        return wanted.lerp(torch.from_numpy(predictions.probabilities(teacher, "train")), share)
    return wanted


def finetune(
    job: Job,
    articles: Artifact,
    encoder: Artifact,
    setting: Setting,
    max_words: int | None,
    last_words: int = 0,
    layers: int | None = None,
    pretrained: bool = True,
    with_test: bool = True,
    choose_epoch: bool = True,
    teacher: Artifact | None = None,
    teacher_share: float = 0.5,
) -> dict[str, Any]:
    """Saves the epoch that is best on dev, or the last. No choice rests on the test accuracy."""
    table, seed = labelled.load(articles), job.run.seed
    classes = sorted(set(table.label))
    model = models.load_classifier(encoder.path, classes, layers, pretrained, seed)
    weights = model.num_parameters()
    original = saving.load(encoder.path)
    saving.save_for_raw_text(original, max_words, models.window(model, original), job.out, last_words)
    tokenizer = saving.load(job.out)
    splits = {
        name: Texts(
            list(part.text), list(part.label.map(model.config.label2id)), tokenizer, max_words, last_words
        )
        for name, part in table.groupby("split")
        if with_test or name != "test"
    }
    used = torch.cat([torch.tensor([tokenizer.pad_token_id]), *(i for s in splits.values() for i in s.ids)])
    train = splits.pop("train")
    train.labels = targets(train.labels, len(classes), setting.smoothing, teacher, teacher_share)
    per_epoch, rows_at = batches.schedule(train.lengths, setting.batch_size, seed)

    def batch_at(step: int) -> shortcuts.Batch:
        return train.batch(rows_at(step))

    def evaluate(step: int) -> dict[str, float]:
        logits = {name: texts.logits(model) for name, texts in splits.items()}
        dev_loss = torch.nn.functional.cross_entropy(logits["dev"], splits["dev"].labels).item()
        point = {"epoch": step // per_epoch, "dev_loss": dev_loss}
        point |= {
            f"{name}_accuracy": (logits[name].argmax(1) == s.labels).double().mean().item()
            for name, s in splits.items()
        }
        loop.save(job.scratch / f"logits-{step}.pt", logits)
        return point

    stops = range(per_epoch, per_epoch * setting.epochs + 1, per_epoch)[0 if choose_epoch else -1 :]
    with shortcuts.only_embeddings_of(model, used.unique()):
        results = loop.train_to_best(job, model, setting, batch_at, stops, evaluate, selection.best_point)
        model.cpu()
    best = torch.load(job.scratch / f"logits-{results['chosen']['step']}.pt", weights_only=True)
    model.save_pretrained(job.out)
    for name in splits:
        predictions.save_probabilities(job, best[name].softmax(1).numpy(), classes, str(name))
    flop = results["curve"][-1]["tokens"] * plans.token_flop(model, train.lengths.mean())
    return results | {"weights": weights, "tflop": flop / 1e12}
