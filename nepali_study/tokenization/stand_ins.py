"""Other works' kinds of tokenizer, trained on our words: BERT's WordPiece and RoBERTa's byte-level BPE."""

from collections import Counter
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

from nepali_study.jobs import Job
from nepali_study.params import StandIn
from nepali_study.storage import Artifact
from nepali_study.tokenization import normaliser, training
from nepali_study.tokenization import words as word_counts
from nepali_study.tokenization.training import NORMAL, SPACE, SPECIAL


def _wordpiece(words: Counter[str], size: int, strip_accents: bool, scratch: Path) -> Tokenizer:
    """BERT's pipeline. Its vocabulary comes from SentencePiece, as NorBERT's does, and so is repeatable."""
    # BERT's own cleaning would delete the joiners.
    normalizer = normalizers.BertNormalizer(
        strip_accents, strip_accents=strip_accents, lowercase=strip_accents
    )
    splitter = pre_tokenizers.BertPreTokenizer()
    counts: Counter[str] = Counter()
    for word, count in words.items():
        for part, _ in splitter.pre_tokenize_str(normalizer.normalize_str(word)):
            counts[part] += count
    options = {"normalization_rule_name": "identity", "split_by_unicode_script": False}
    proto = training.fit(counts, scratch, model_type="bpe", vocab_size=size, **options)
    pieces = [entry.piece for entry in proto.pieces if entry.type == NORMAL and entry.piece != SPACE]
    letters = [form for piece in pieces if len(piece) == 1 for form in (piece, f"##{piece}")]
    longer = [piece[1:] if piece.startswith(SPACE) else f"##{piece}" for piece in pieces]
    vocabulary = list(dict.fromkeys([*SPECIAL.values(), *letters, *longer]))[:size]
    ids = {piece: number for number, piece in enumerate(vocabulary)}
    tokenizer = Tokenizer(models.WordPiece(ids, unk_token="<unk>"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, splitter
    tokenizer.decoder = decoders.WordPiece(cleanup=False)
    return tokenizer


def _byte_bpe(words: Counter[str], size: int, split_at_marks: bool) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE())
    as_bytes = pre_tokenizers.ByteLevel(add_prefix_space=True, use_regex=split_at_marks)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), as_bytes])
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        special_tokens=list(SPECIAL.values()),
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    repeats = ((word, min(left, 1000)) for word, count in words.items() for left in range(count, 0, -1000))
    tokenizer.train_from_iterator((f"{word} " * times for word, times in repeats), trainer)
    tokenizer.normalizer = normalizers.Sequence(normaliser.steps())
    tokenizer.decoder = decoders.Sequence([decoders.ByteLevel(), decoders.Strip(" ", 1, 0)])
    return tokenizer


def train_stand_in(job: Job, words: Artifact, kind: StandIn, vocab_size: int) -> dict[str, Any]:
    counts, size = word_counts.load(words), kind.vocab_size or vocab_size
    if kind.algorithm == "wordpiece":
        tokenizer = _wordpiece(counts, size, kind.strip_accents, job.scratch)
    else:
        tokenizer = _byte_bpe(counts, size, kind.split_at_marks)
    training.save(tokenizer, job.out)
    return {"pieces": tokenizer.get_vocab_size()}
