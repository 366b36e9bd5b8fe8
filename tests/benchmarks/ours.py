"""Our side: the functions that the notebooks call."""

import time
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForMaskedLM

from nepali_study import profiles
from nepali_study.data import articles, sources
from nepali_study.data.corpus import prepare_corpus
from nepali_study.jobs import Job
from nepali_study.params import Budget, Recipe, Run, Setting, Source
from nepali_study.storage import Artifact
from nepali_study.tasks.learning import learn_task
from nepali_study.tokenization import packing, saving
from nepali_study.training import loop, models, optimisers, shortcuts
from nepali_study.training.batches import epoch as epoch_of
from nepali_study.training.finetuning import Texts
from nepali_study.training.masking import Blocks
from nepali_study.training.pretraining import block_losses, pretrain
from tests.benchmarks import workloads


def job(scratch, name="job"):
    out = Path(scratch, name)
    out.mkdir()
    return Job(name, out, Path(scratch, f"{name}-scratch"), Run(name="benchmark"))


def mlm(workload, scratch):
    """The second half of the run is timed."""
    found, tokens = workloads.inputs(), 2 * workload.steps * workload.batch * workload.length
    first, last = pretrain(
        job(scratch),
        found[f"{workload.tokenizer}-tokens"],
        found[workload.tokenizer],
        workloads.shape(workload),
        Recipe(learning_rate=5e-5, batch_size=workload.batch, mask_rates=workloads.MASK_RATE),
        Budget(block=workload.length, max_tokens=tokens, evaluations=2, eval_blocks=1),
        threshold=0.01,
    )["curve"]
    seconds = last["seconds"] - first["seconds"]
    return {
        "rate": (last["tokens"] - first["tokens"]) / seconds,
        "gflops": 1000 * (last["tflop"] - first["tflop"]) / seconds,
    }


def classifier(workload):
    found = workloads.inputs()
    table, folder = articles.load(found["articles"]), found[workload.encoder].path
    model, tokenizer = (
        models.load_classifier(folder, sorted(set(table.label)), None, True, 0),
        saving.load(folder),
    )
    tokenizer.model_max_length = workload.length
    return (
        model,
        table,
        lambda part: Texts(list(part.text), list(part.label.map(model.config.label2id)), tokenizer, None),
    )


def finetune(workload, scratch):
    """The peer's sample, with the embedding rows that all the articles need. The second epoch is timed."""
    model, table, texts = classifier(workload)
    train = texts(table[table.split == "train"].sample(workload.steps * workload.batch, random_state=0))
    batches = [
        rows
        for epoch in (0, 1)
        for rows in epoch_of(train.lengths, workload.batch, np.random.default_rng(epoch))
    ]
    with shortcuts.only_embeddings_of(
        model, torch.cat([*texts(table).ids, torch.tensor([train.pad])]).unique()
    ):
        first, last = loop.train(
            job(scratch),
            model,
            Setting(learning_rate=5e-5, batch_size=workload.batch, epochs=2),
            lambda step: train.batch(batches[step]),
            [workload.steps, 2 * workload.steps],
            lambda *_: {"dev_loss": 0},
        )["curve"]
    rate = (last["tokens"] - first["tokens"]) / (last["seconds"] - first["seconds"])
    return {"rate": rate, "gflops": rate * 6 * sum(m.numel() for m in optimisers.matrices(model)) / 1e9}


def tag(workload, scratch):
    """The third of three epochs is timed."""
    found, setting = workloads.inputs(), Setting(learning_rate=5e-5, batch_size=workload.batch, epochs=3)
    first, last = learn_task(
        job(scratch), found[f"tags-{workload.steps}"], "pos", found[workload.encoder], setting
    )["curve"]
    return {"rate": (last["tokens"] - first["tokens"]) / (last["seconds"] - first["seconds"])}


def predict(workload, scratch):
    from nepali_study.training import device

    model, table, texts = classifier(workload)
    test = table[table.split == "test"]
    device.keep_memory()
    texts(test[:80]).logits(model.to(device.choose("auto")))
    began = time.perf_counter()
    texts(test).logits(model)
    return {"rate": len(test) / (time.perf_counter() - began)}


def prepare(workload, scratch):
    import nepali_study.data.readers  # noqa: F401  # like the peer's, our imports are not timed

    found, cleaning = workloads.inputs(), job(scratch)
    data = profiles.load("cpu", ["data.pretrain_on_train=false"]).data
    began = time.perf_counter()
    source = sources.dataset(Source(path=str(found["raw"].path)))
    words = prepare_corpus(cleaning, [source], found["articles"], data)["words"]
    packing.pack(
        job(scratch, "pack"), Artifact("corpus", cleaning.out, ""), found["articles"], found["unigram"]
    )
    return {"rate": words / (time.perf_counter() - began)}


def paper_recipe(workload, scratch, tokens):
    """With the profile's tuned rate. A test shows that our loop takes the steps that `Trainer` takes."""
    found, recipe = workloads.inputs(), profiles.load("cpu").recipes.entries["paper-tuned"].recipe()
    budget, attempt = Budget(block=128, max_tokens=tokens, evaluations=10, eval_blocks=32), job(scratch)
    fixed = found["unigram-tokens"], found["unigram"], workloads.shape(workload)
    curve = pretrain(attempt, *fixed, recipe, budget)["curve"]
    loss = held_out_loss(attempt)
    return {"learning_rate": recipe.learning_rate, "tokens": tokens, "loss": loss, "curve": curve}


def held_out_loss(finished):
    """The saved model's loss on 512 blocks of the test articles, with fixed masks."""
    model, tokenizer = AutoModelForMaskedLM.from_pretrained(finished.out), saving.load(finished.out)
    texts = list(articles.load(workloads.inputs()["articles"], "test").text)
    stream = np.concatenate([ids[1:] for ids in tokenizer(texts, verbose=False).input_ids])
    losses, counts = block_losses(model, Blocks(stream, 128, tokenizer).fixed(512, workloads.MASK_RATE))
    return losses.sum() / counts.sum()


def time_to_loss(workload, scratch, target):
    """Whole runs on growing budgets, as the rate must fall within each, until one ends at the target."""
    found, params, runs = workloads.inputs(), profiles.load("cpu"), []
    entry = params.recipes.entries["ours"]
    for tokens in (50_000 * 2**number for number in range(9)):
        attempt, began = job(scratch, str(tokens)), time.perf_counter()
        budget = Budget(block=entry.block or 128, max_tokens=tokens, evaluations=1, eval_blocks=1)
        pretrain(
            attempt,
            found["unigram-tokens"],
            found["unigram"],
            params.models[entry.model],
            entry.recipe(),
            budget,
        )
        seconds = time.perf_counter() - began
        loss = held_out_loss(attempt)
        runs.append({"tokens": tokens, "seconds": seconds, "loss": loss})
        if loss <= target:
            break
    return runs[-1] | {"reached": bool(loss <= target), "runs": runs, "recipe": entry.model_dump(mode="json")}
