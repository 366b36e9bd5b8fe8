"""Word counts. No piece spans a space, so they are all that a tokenizer needs to be trained."""

from collections import Counter
from itertools import islice
from math import ceil
from typing import Any

import numpy as np

from nepali_study.data.corpus import documents
from nepali_study.jobs import Job
from nepali_study.storage import Artifact

FILE = "words.tsv"


def count_words(job: Job, corpus: Artifact, corpus_words: int, max_words: int) -> dict[str, Any]:
    stride = ceil(corpus_words / max_words)
    counts: Counter[str] = Counter()
    for document in islice(documents(corpus), 0, None, stride):
        counts.update(document.split(" "))
    (job.out / FILE).write_bytes(as_table(counts))
    return {"words": counts.total(), "distinct": len(counts), "every_nth_document": stride}


def thinned(counts: Counter[str], most_bytes: int, seed: int) -> Counter[str]:
    """The counts of a random sample of the text, if the whole is larger than this."""
    size = sum((len(word.encode()) + 4) * count for word, count in counts.items())  # with a space sign
    if size <= most_bytes:
        return counts
    kept = np.random.default_rng(seed).binomial(list(counts.values()), most_bytes / size)
    return +Counter(dict(zip(counts, kept.tolist(), strict=True)))


def as_table(counts: Counter[str]) -> bytes:
    return "".join(f"{word}\t{count}\n" for word, count in counts.items()).encode()


def load(words: Artifact) -> Counter[str]:
    rows = (line.split("\t") for line in (words.path / FILE).read_bytes().decode().split("\n")[:-1])
    return Counter({word: int(count) for word, count in rows})
