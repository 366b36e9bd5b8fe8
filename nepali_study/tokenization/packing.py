"""The corpus and the dev texts as flat streams of token ids, from which training cuts its blocks."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
from tokenizers import normalizers

from nepali_study.data import articles as labelled
from nepali_study.data.corpus import batches, documents
from nepali_study.jobs import Job
from nepali_study.storage import Artifact
from nepali_study.tokenization import saving


def _id_type(pieces: int) -> np.dtype:
    return np.min_scalar_type(pieces - 1)


def pack(job: Job, corpus: Artifact, articles: Artifact, tokenizer: Artifact) -> dict[str, Any]:
    backend = saving.backend(tokenizer.path)
    if isinstance(backend.normalizer, normalizers.Sequence):  # ours, and the text has been through it
        backend.normalizer = None
    backend.encode_special_tokens = True  # a `<mask>` in an article is text
    pieces, end = backend.get_vocab_size(), backend.token_to_id("</s>")

    def write(name: str, texts: Iterable[str]) -> int:
        counts = np.zeros(pieces, np.int64)
        with (job.out / f"{name}.bin").open("wb") as file:
            for batch in batches(texts):
                encodings = backend.encode_batch_fast(batch, add_special_tokens=False)
                ids = np.fromiter(chain.from_iterable([*e.ids, end] for e in encodings), _id_type(pieces))
                counts += np.bincount(ids, minlength=pieces)
                file.write(ids.tobytes())
        np.save(job.out / f"{name}-counts.npy", counts)
        return int(counts.sum())

    dev = labelled.load(articles, "dev").text.sample(frac=1, random_state=job.run.seed)
    return {"train_tokens": write("train", documents(corpus)), "dev_tokens": write("dev", dev)}


def load(tokens: Artifact, name: str) -> tuple[np.ndarray, np.ndarray]:
    """The `train` or `dev` stream, mapped from the disk, and how often each id occurs in it."""
    counts = np.load(tokens.path / f"{name}-counts.npy")
    return np.memmap(tokens.path / f"{name}.bin", _id_type(len(counts)), "r"), counts
