"""Cutting a multilingual vocabulary down to one language, and spelling one vocabulary in another."""

import json
from collections import Counter
from itertools import accumulate
from pathlib import Path

from tokenizers import Tokenizer, processors
from transformers import PreTrainedTokenizerFast

from nepali_study.tokenization import saving
from nepali_study.tokenization.training import SPACE

_COMMON = 0.99  # of a corpus's characters


def needed(tokenizer: PreTrainedTokenizerFast, words: Counter[str]) -> list[int]:
    """The special ids, then those that the corpus uses, and all that its common characters can spell."""
    backend, used, characters = tokenizer.backend_tokenizer, Counter[int](), Counter[str]()
    for encoding, count in zip(
        backend.encode_batch_fast(list(words), False, False), words.values(), strict=True
    ):
        for number in encoding.ids:
            used[number] += count
    pieces = {number: piece.removeprefix("##") for piece, number in backend.get_vocab().items()}
    for number, count in used.items():
        for character in pieces[number]:
            characters[character] += count
    ranked, counts = zip(*characters.most_common(), strict=True)
    before = accumulate(counts, initial=0)
    common = {c for c, share in zip(ranked, before, strict=False) if share < _COMMON * characters.total()}
    special = sorted(tokenizer.all_special_ids)
    ordinary = {
        number
        for number, piece in pieces.items()
        if number in used or common.issuperset(piece) or piece in characters or piece.startswith("<0x")
    }
    return special + sorted(ordinary.difference(special))


def save_trimmed(tokenizer: PreTrainedTokenizerFast, kept: list[int], window: int, folder: Path) -> None:
    """The tokenizer with only these ids, numbered anew in this order."""
    spec = json.loads(tokenizer.backend_tokenizer.to_str())
    model, ids = (
        spec["model"],
        {piece: new for new, piece in enumerate(tokenizer.convert_ids_to_tokens(kept))},
    )
    if model["type"] == "Unigram":
        scores = dict(model["vocab"])
        model["vocab"], model["unk_id"] = [[p, scores.get(p, 0)] for p in ids], ids[tokenizer.unk_token]
    else:
        model["vocab"] = ids
    if model["type"] == "BPE":
        model["merges"] = [pair for pair in model["merges"] if ids.keys() >= {*pair, "".join(pair)}]
    added = [token for token in spec["added_tokens"] if token["content"] in ids]
    spec["added_tokens"] = [token | {"id": ids[token["content"]]} for token in added]
    trimmed, start, end = Tokenizer.from_str(json.dumps(spec)), tokenizer.cls_token, tokenizer.sep_token
    trimmed.post_processor = processors.TemplateProcessing(
        f"{start} $A {end}", f"{start} $A {end} $B {end}", [(start, ids[start]), (end, ids[end])]
    )
    saving.save(
        trimmed, tokenizer.special_tokens_map | {"bos_token": start, "eos_token": end}, window, folder
    )


def spellings(ours: PreTrainedTokenizerFast, theirs: PreTrainedTokenizerFast) -> list[list[int]]:
    """For each of our SentencePiece pieces, the ids of theirs that spell it."""
    model, known = theirs.backend_tokenizer.model, theirs.get_vocab()
    roles = ("cls_token", "sep_token", "pad_token", "unk_token", "mask_token")
    special = {getattr(ours, role): [getattr(theirs, f"{role}_id")] for role in roles}

    def spell(piece: str) -> list[int]:
        if piece.startswith(SPACE):
            return theirs.backend_tokenizer.encode(piece[1:], add_special_tokens=False).ids
        if f"##{piece}" in known:
            return [known[f"##{piece}"]]
        return [token.id for token in model.tokenize(piece)]  # with no space sign before it

    pieces = ours.convert_ids_to_tokens(range(len(ours)))
    return [special.get(piece) or spell(piece) or [theirs.unk_token_id] for piece in pieces]
