"""The peer: stock `Trainer` and `datasets` at their best documented settings, on the same models and text."""

import hashlib
import os
import time
import unicodedata
from itertools import pairwise

import datasets
import numpy as np
import pandas as pd
import regex
import torch
from transformers import (
    AutoModelForSequenceClassification,
    AutoModelForTokenClassification,
    AutoTokenizer,
    DataCollatorForLanguageModeling,
    DataCollatorForTokenClassification,
    DataCollatorWithPadding,
    Trainer,
    TrainerCallback,
    TrainingArguments,
)

from nepali_study import records
from nepali_study.data.text import INVISIBLE
from nepali_study.tokenization import packing
from nepali_study.training import device
from tests.benchmarks import workloads

WARM_UP = 2
datasets.disable_progress_bars()


class Clock(TrainerCallback):
    def __init__(self):
        self.times = []

    def on_step_end(self, args, state, control, **_):
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        self.times.append(time.perf_counter())


def arguments(workload, scratch, half=True, **settings):
    precision = device.precision(device.choose("auto")) if half else "no"
    return TrainingArguments(
        scratch,
        use_cpu=device.choose("auto") == "cpu",
        bf16=precision == "bf16",
        fp16=precision == "fp16",
        optim="adamw_torch_fused",
        torch_compile=workload.compile,
        per_device_train_batch_size=workload.batch,
        per_device_eval_batch_size=workload.batch,
        save_strategy="no",
        logging_strategy="no",
        report_to="none",
        disable_tqdm=True,
        dataloader_pin_memory=torch.cuda.is_available(),
        **settings,
    )


def masked_lm(workload, rows=None):
    found = workloads.inputs()
    tokenizer = AutoTokenizer.from_pretrained(found[workload.tokenizer].path)
    stream, width = packing.load(found[f"{workload.tokenizer}-tokens"], "train")[0], workload.length - 1
    blocks = stream[: len(stream) // width * width].reshape(-1, width)[:rows].astype(np.int32)
    data = datasets.Dataset.from_dict({"input_ids": np.insert(blocks, 0, tokenizer.bos_token_id, axis=1)})
    model = workloads.model(workload, tokenizer)
    if workload.architecture == "deberta":
        # Stock DeBERTa overflows in half precision. The peer gets the repair, to train in the same one.
        from nepali_study.training.shortcuts import mend_deberta

        mend_deberta(model)
    return model, data, DataCollatorForLanguageModeling(tokenizer, mlm_probability=workloads.MASK_RATE)


def mlm(workload, scratch):
    steps, clock = WARM_UP + workload.steps, Clock()
    model, data, collator = masked_lm(workload, steps * workload.batch)
    Trainer(model, arguments(workload, scratch, max_steps=steps), collator, data, callbacks=[clock]).train()
    return {
        "rate": workload.steps
        * workload.batch
        * workload.length
        / (clock.times[-1] - clock.times[WARM_UP - 1])
    }


def classifier(workload, split):
    found = workloads.inputs()
    table = pd.read_parquet(found["articles"].path / "articles.parquet")
    table["label"] = table.label.astype("category").cat.codes.astype(int)
    folder = found[workload.encoder].path
    model = AutoModelForSequenceClassification.from_pretrained(folder, num_labels=table.label.nunique())
    return model, AutoTokenizer.from_pretrained(folder), table[table.split == split][["text", "label"]]


def tokenized(table, tokenizer, length):
    data = datasets.Dataset.from_pandas(table, preserve_index=False)
    return data.map(lambda rows: tokenizer(rows["text"], truncation=True, max_length=length), batched=True)


def finetune(workload, scratch):
    """The second of two epochs is timed."""
    model, tokenizer, table = classifier(workload, "train")
    data = tokenized(
        table.sample(workload.steps * workload.batch, random_state=0), tokenizer, workload.length
    )
    settings = arguments(workload, scratch, num_train_epochs=2, train_sampling_strategy="group_by_length")
    clock = Clock()
    Trainer(model, settings, DataCollatorWithPadding(tokenizer), data, callbacks=[clock]).train()
    return {"rate": sum(map(len, data["input_ids"])) / (clock.times[-1] - clock.times[workload.steps - 1])}


def tag(workload, scratch):
    """As in transformers' token classification guide. The third of three epochs is timed."""
    found = workloads.inputs()
    table = pd.read_parquet(found[f"tags-{workload.steps}"].path / "articles.parquet").query(
        "split == 'train'"
    )
    numbers = {name: number for number, name in enumerate(sorted(set(table.tags.explode())))}
    folder, rows, clock = found[workload.encoder].path, [], Clock()
    model, tokenizer = (
        AutoModelForTokenClassification.from_pretrained(folder, num_labels=len(numbers)),
        AutoTokenizer.from_pretrained(folder),
    )
    for words, tags in zip(table.words, table.tags, strict=True):
        row = tokenizer(list(words), is_split_into_words=True, truncation=True)
        owners = pairwise([None, *row.word_ids()])
        rows.append(
            {
                **row,
                "labels": [-100 if word in (None, last) else numbers[tags[word]] for last, word in owners],
            }
        )
    settings = arguments(workload, scratch, num_train_epochs=3, train_sampling_strategy="group_by_length")
    Trainer(
        model,
        settings,
        DataCollatorForTokenClassification(tokenizer),
        datasets.Dataset.from_list(rows),
        callbacks=[clock],
    ).train()
    return {
        "rate": sum(len(row["labels"]) for row in rows) / (clock.times[-1] - clock.times[-1 - workload.steps])
    }


def predict(workload, scratch):
    model, tokenizer, table = classifier(workload, "test")
    trainer = Trainer(
        model, arguments(workload, scratch, workload.peer_bfloat16), DataCollatorWithPadding(tokenizer)
    )
    trainer.predict(tokenized(table[:80], tokenizer, workload.length))
    began = time.perf_counter()
    trainer.predict(
        tokenized(table.sort_values("text", key=lambda s: s.str.len()), tokenizer, workload.length)
    )
    return {"rate": len(table) / (time.perf_counter() - began)}


def _runs(text):
    words = regex.findall(r"[\p{L}\p{M}\p{N}]+", text.replace("\u200c", "").replace("\u200d", "").lower())
    return words, list(map(hash, zip(*(words[offset:] for offset in range(5)), strict=False)))


def prepare(workload, scratch):
    """Our steps, but for two of the three overlap rules."""
    found, cores = workloads.inputs(), {"batched": True, "num_proc": records.cores()}
    tokenizer = AutoTokenizer.from_pretrained(found["unigram"].path)
    tokenizer.backend_tokenizer.normalizer = None
    began = time.perf_counter()
    table = pd.read_parquet(found["articles"].path / "articles.parquet")
    held_out = {run for text in table.text[table.split != "train"] for run in _runs(text)[1]}

    def clean(rows):
        texts, digests = [], []
        for raw in rows["text"]:
            text = unicodedata.normalize("NFC", " ".join(regex.sub(INVISIBLE, "", raw).split()))
            letters = "".join(regex.findall(r"[\p{L}\p{M}]+", text))
            inside = sum(map(len, regex.findall(r"\p{Devanagari}+", letters)))
            words, runs = _runs(text)
            if 2 * inside >= len(letters) > 0 and sum(run in held_out for run in runs) <= 0.4 * len(runs):
                texts.append(text)
                digests.append(hashlib.md5(" ".join(words).encode()).hexdigest())
        return {"text": texts, "digest": digests}

    def blocks(rows):
        ids = np.concatenate(tokenizer(rows["text"], return_attention_mask=False, verbose=False).input_ids)
        return {"input_ids": ids[: len(ids) // 128 * 128].reshape(-1, 128)}

    # A given fingerprint spares `datasets` from hashing the held-out set.
    data = datasets.Dataset.from_json(os.fspath(found["raw"].path), cache_dir=scratch)
    data = data.map(clean, new_fingerprint="clean", **cores)
    data = data.select(np.sort(np.unique(data["digest"][:], return_index=True)[1]))
    data.map(blocks, remove_columns=data.column_names, new_fingerprint="blocks", **cores)
    seconds = time.perf_counter() - began
    return {"rate": sum(text.count(" ") + 1 for text in data["text"][:]) / seconds}
