"""What is timed, and the real inputs that both sides read."""

import json
from dataclasses import dataclass
from pathlib import Path

from nepali_study.params import Model

FOLDER = Path("work/benchmarks")
OUT = Path("outputs/benchmarks")
XLMR = "FacebookAI/xlm-roberta-base"
MASK_RATE = 0.2


@dataclass
class Workload:
    kind: str
    unit: str = "tokens/s"
    architecture: str = "distilbert"
    layers: int = 4
    hidden: int = 256
    batch: int = 32
    length: int = 128
    steps: int = 5  # timed, after a warm-up
    tokenizer: str = "unigram"
    encoder: str = "small"
    compile: bool | None = True  # for the peer. It helps at a fixed shape; None tries both ways
    peer_bfloat16: bool = False


WORKLOADS = {
    "mlm-distilbert-small": Workload("mlm"),
    "mlm-deberta-small": Workload("mlm", architecture="deberta"),
    "mlm-xlmr-small": Workload("mlm", architecture="xlm-roberta"),
    "mlm-distilbert-base": Workload("mlm", layers=6, hidden=768, batch=4, length=512, steps=2),
    # Nothing was tuned on these two.
    "mlm-bert-3x192-8k-pieces": Workload(
        "mlm", architecture="bert", layers=3, hidden=192, batch=12, length=256, tokenizer="small-vocabulary"
    ),
    "mlm-roberta-6x384": Workload("mlm", architecture="roberta", layers=6, hidden=384, batch=48, length=48),
    "finetune-small": Workload("finetune", length=512, batch=16, steps=10, compile=None),
    "finetune-xlmr": Workload("finetune", encoder=XLMR, batch=8, steps=3, compile=None),
    "tag-320-sentences": Workload("tag", batch=16, steps=20, compile=None),
    "tag-1920-sentences": Workload("tag", batch=16, steps=120, compile=None),
    "predict": Workload("predict", "texts/s", compile=None),
    "predict-peer-in-bfloat16": Workload("predict", "texts/s", peer_bfloat16=True, compile=None),
    "prepare": Workload("prepare", "words/s"),
}


def context():
    from nepali_study import records

    found = {"format": records.FORMAT, "commit": records.commit(), "versions": records.versions()}
    return found | {"hardware": records.hardware()}


def inputs():
    from nepali_study.storage import Artifact

    found = json.loads((FOLDER / "inputs.json").read_bytes())
    return {name: Artifact(name, Path(path), "") for name, path in found.items()}


def model(workload, tokenizer):
    """The stock transformers model that both sides train."""
    from nepali_study.training import models

    return models.build(shape(workload), tokenizer, 0)


def shape(workload):
    sizes = {"layers": workload.layers, "hidden": workload.hidden, "heads": workload.hidden // 64}
    return Model(architecture=workload.architecture, **sizes)


def prepare_inputs():
    """The first steps of the `cpu` profile, which come from the work folder if it has run."""
    from nepali_study import jobs, profiles, storage
    from nepali_study.data import sources
    from nepali_study.data.articles import prepare_articles
    from nepali_study.data.corpus import prepare_corpus
    from nepali_study.data.readers import stream_corpus
    from nepali_study.params import Source, Variant
    from nepali_study.tasks.sentences import prepare_sentences
    from nepali_study.tokenization import packing, saving, training, words

    FOLDER.mkdir(parents=True, exist_ok=True)
    params, found = profiles.load("cpu"), {}

    def run(name, function, **arguments):
        record = jobs.execute(name, function, arguments, params.run, Path("work"))
        found[name] = Path("work") / record.key / "out"
        return storage.Artifact(name, found[name], record.digest)

    data = params.data
    articles = run("articles", prepare_articles, source=sources.dataset(data.labelled), data=data)
    corpora = [sources.dataset(source) for source in data.corpus]
    corpus = run("corpus", prepare_corpus, corpora=corpora, articles=articles, data=data)
    counts = run("words", words.count_words, corpus=corpus, corpus_words=1, max_words=1)
    for name, variant, size in [
        ("unigram", Variant(), 24576),
        ("small-vocabulary", Variant(algorithm="bpe"), 8000),
    ]:
        trained = run(
            name,
            training.train_sentencepiece,
            words=counts,
            articles=articles,
            variant=variant,
            vocab_size=size,
        )
        run(f"{name}-tokens", packing.pack, corpus=corpus, articles=articles, tokenizer=trained)

    sentences = {"source": sources.dataset(Source(path="crulp-pos")), "task": "pos"}
    for each in (each for each in WORKLOADS.values() if each.kind == "tag"):
        run(f"tags-{each.steps}", prepare_sentences, max_train=each.steps * each.batch, **sentences)

    found |= {"small": FOLDER / "small", "raw": FOLDER / "raw.jsonl", XLMR: sources.model(XLMR).path}
    tokenizer = saving.load(found["unigram"])
    model(Workload("finetune"), tokenizer).save_pretrained(found["small"])
    tokenizer.save_pretrained(found["small"])
    if not found["raw"].exists():
        texts = stream_corpus(corpora[-1].path, scratch=FOLDER, **corpora[-1].options)
        storage.write(
            found["raw"], "".join(json.dumps({"text": t}, ensure_ascii=False) + "\n" for t in texts).encode()
        )
    storage.write(FOLDER / "inputs.json", storage.to_json({name: str(path) for name, path in found.items()}))
