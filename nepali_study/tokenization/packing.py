"""The corpus and the dev texts as flat streams of token ids, from which training cuts its blocks."""

from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np
from tokenizers import normalizers

from nepali_study.data import articles as labelled
from nepali_study.data.corpus import batches, documents
from nepali_study.jobs import Job
from nepali_study.storage import Artifact
from nepali_study.tokenization import normaliser, saving

_MOST_WORDS = 2_000_000  # remembered at once


def _id_type(pieces: int) -> np.dtype:
    return np.min_scalar_type(pieces - 1)


def pack(job: Job, corpus: Artifact, articles: Artifact, tokenizer: Artifact) -> dict[str, Any]:
    backend = saving.backend(tokenizer.path)
    if str(backend.normalizer) == str(normalizers.Sequence(normaliser.steps())):
        backend.normalizer = None  # ours, and the text has been through it
    backend.encode_special_tokens = True  # a `<mask>` in an article is text
    pieces, end = backend.get_vocab_size(), backend.encode("").ids[-1]

    code: Any = _id_type(pieces).char
    known: dict[str, bytes] = {}

    def encode(words: list[str]) -> bytes:
        """No piece spans a space, so each distinct word is tokenized once. A line break ends a document."""
        if not 0 < len(known) < _MOST_WORDS:
            known.clear()
            known["\n"] = np.array([end], code).tobytes()
        new = list(set(words).difference(known))
        encodings = backend.encode_batch_fast(new, add_special_tokens=False)
        known.update(zip(new, (array(code, each.ids).tobytes() for each in encodings), strict=True))
        return b"".join(map(known.__getitem__, words))

    def write(name: str, texts: Iterable[str]) -> int:
        counts = np.zeros(pieces, np.int64)
        with (job.out / f"{name}.bin").open("wb") as file:
            for batch in batches(texts):
                content = encode(" \n ".join([*batch, ""]).split(" "))
                counts += np.bincount(np.frombuffer(content, _id_type(pieces)), minlength=pieces)
                file.write(content)
        np.save(job.out / f"{name}-counts.npy", counts)
        return int(counts.sum())

    dev = labelled.load(articles, "dev").text.sample(frac=1, random_state=job.run.seed)
    return {"train_tokens": write("train", documents(corpus)), "dev_tokens": write("dev", dev)}


def load(tokens: Artifact, name: str) -> tuple[np.ndarray, np.ndarray]:
    """The `train` or `dev` stream, mapped from the disk, and how often each id occurs in it."""
    counts = np.load(tokens.path / f"{name}-counts.npy")
    return np.memmap(tokens.path / f"{name}.bin", _id_type(len(counts)), "r"), counts
