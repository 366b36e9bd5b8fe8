"""How well a tokenizer serves the test texts."""

import json
import timeit
from collections import Counter
from typing import Any

import numpy as np
import regex

from nepali_study.data import articles as labelled
from nepali_study.evaluation.statistics import ratio_interval
from nepali_study.jobs import Job
from nepali_study.storage import Artifact
from nepali_study.tokenization import saving


def measure_tokenizer(
    job: Job, tokenizer: Artifact, articles: Artifact, examples: list[str]
) -> dict[str, Any]:
    backend = saving.backend(tokenizer.path)
    model = json.loads(backend.to_str())["model"]
    unknown: Any = backend.token_to_id(model["unk_token"]) if model.get("unk_token") else model.get("unk_id")
    texts = list(labelled.load(articles, "test").text)
    ids = [encoding.ids for encoding in backend.encode_batch_fast(texts, add_special_tokens=False)]
    seconds = min(timeit.repeat(lambda: backend.encode_batch_fast(texts), number=1, repeat=2))
    tokens = np.array([len(each) for each in ids])
    lengths = np.array([len(text.split()) for text in texts])

    counts = Counter(" ".join(texts).split())
    encodings = backend.encode_batch(list(counts), add_special_tokens=False)
    decoded = backend.decode_batch([encoding.ids for encoding in encodings], skip_special_tokens=False)
    altered = broken = 0
    for (word, count), encoding, back in zip(counts.items(), encodings, decoded, strict=True):
        altered += count * (
            back.replace(" ", "") != word
        )  # WordPiece sets punctuation apart; that is no loss
        syllables = {match.start() for match in regex.finditer(r"\X", word)}
        broken += count * len({start for start, _ in encoding.offsets} - syllables)
    return {
        "pieces": backend.get_vocab_size(),
        "words": counts.total(),
        "tokens_per_word": tokens.sum() / lengths.sum(),
        "interval": ratio_interval(tokens, lengths),
        "unknown_rate": sum(each.count(unknown) for each in ids) / tokens.sum(),
        "words_altered": altered / counts.total(),
        "distinct_words_merged": len(counts) - len({tuple(encoding.ids) for encoding in encodings}),
        "syllable_splits_per_word": broken / counts.total(),
        "words_per_second": counts.total() / seconds,
        "examples": [
            {"text": text, "tokens": each.tokens, "decoded": backend.decode(each.ids, False)}
            for text, each in zip(examples, backend.encode_batch(examples, False, False), strict=True)
        ],
    }
