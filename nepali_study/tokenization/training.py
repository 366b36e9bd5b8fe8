"""Training a SentencePiece model, and saving it as a stock tokenizer."""

import io
from collections import Counter
from pathlib import Path
from typing import Any

import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

from nepali_study import records
from nepali_study.data import articles as labelled
from nepali_study.errors import StudyError
from nepali_study.jobs import Job
from nepali_study.params import WINDOW, Variant
from nepali_study.storage import Artifact
from nepali_study.tokenization import normaliser, saving
from nepali_study.tokenization import words as word_counts

SPECIAL = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
SPECIAL |= {"mask_token": "<mask>"}  # in the order of their ids
SPACE = "\u2581"
NORMAL = ModelProto.SentencePiece.NORMAL
# Unigram training spells the counts out as text again, and takes 13 bytes of memory for each of its bytes.
_UNIGRAM_BYTES = 236_000_000


def fit(counts: Counter[str], scratch: Path, **options: Any) -> ModelProto:
    (scratch / "words.tsv").write_bytes(word_counts.as_table(counts))
    model = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            input=[str(scratch / "words.tsv")],
            input_format="tsv",
            model_writer=model,
            character_coverage=0.9999,
            hard_vocab_limit=False,  # a small corpus gets the pieces that it can fill
            num_threads=records.cores(),
            minloglevel=2,
            **options,
        )
    except (RuntimeError, ValueError) as error:
        raise StudyError(f"SentencePiece cannot fit tokenizers.vocab_size to this corpus: {error}") from None
    proto = ModelProto.FromString(model.getvalue())
    proto.trainer_spec.ClearField("input")  # both name the user's folders
    proto.normalizer_spec.ClearField("normalization_rule_tsv")
    return proto


def convert(proto: ModelProto) -> Tokenizer:
    """The `tokenizers` pipeline that gives this SentencePiece model's ids."""
    if proto.trainer_spec.model_type == proto.trainer_spec.BPE:
        ids = {entry.piece: number for number, entry in enumerate(proto.pieces)}
        pieces = dict.fromkeys(entry.piece for entry in proto.pieces if entry.type == NORMAL)
        halves = ((piece[:cut], piece[cut:]) for piece in pieces for cut in range(1, len(piece)))
        merges = [(left, right) for left, right in halves if left in pieces and right in pieces]
        tokenizer = Tokenizer(models.BPE(ids, merges, unk_token="<unk>", byte_fallback=True))
    else:
        # SentencePiece never matches a byte's or a special token's name in text. A low score does that here.
        lowest = 8 * min(entry.score for entry in proto.pieces)
        scores = [(entry.piece, entry.score if entry.type == NORMAL else lowest) for entry in proto.pieces]
        tokenizer = Tokenizer(models.Unigram(scores, proto.trainer_spec.unk_id, byte_fallback=True))
    tokenizer.normalizer = normalizers.Sequence(normaliser.steps())
    # Splitting at spaces first leaves no stray space token before `<mask>`.
    splits = [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace(SPACE, "always")]
    if isinstance(tokenizer.model, models.Unigram):  # the low score fails where a name's letters are unknown
        splits.append(pre_tokenizers.Split(Regex("<(?=0x[0-9A-F]{2}>)"), "merged_with_previous"))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(splits)
    tokenizer.decoder = decoders.Sequence(
        [decoders.Replace(SPACE, " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1, 0)]
    )
    return tokenizer


def save(tokenizer: Tokenizer, folder: Path) -> None:
    """With the special tokens that every encoder of ours expects."""
    tokenizer.add_special_tokens([AddedToken(token, normalized=False) for token in SPECIAL.values()])
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>",
        "<s> $A </s> $B </s>",
        [(name, tokenizer.token_to_id(name)) for name in ("<s>", "</s>")],
    )
    saving.save(tokenizer, SPECIAL | {"cls_token": "<s>", "sep_token": "</s>"}, WINDOW, folder)


def train_sentencepiece(
    job: Job, words: Artifact, articles: Artifact, variant: Variant, vocab_size: int
) -> dict[str, Any]:
    counts = word_counts.load(words)
    if variant.train_weight > 1:
        for word, count in Counter(" ".join(labelled.load(articles, "train").text).split()).items():
            counts[word] += (variant.train_weight - 1) * count
    if variant.algorithm == "unigram":
        counts = word_counts.thinned(counts, _UNIGRAM_BYTES, job.run.seed)
    (job.scratch / "rules.tsv").write_bytes(normaliser.sentencepiece_rules())
    proto = fit(
        counts,
        job.scratch,
        model_type=variant.algorithm,
        vocab_size=variant.vocab_size or vocab_size,
        byte_fallback=True,
        normalization_rule_tsv=str(job.scratch / "rules.tsv"),
        split_by_unicode_script=variant.split_by_script,
        split_by_number=variant.split_by_script,
        max_sentencepiece_length=16 if variant.split_by_script else 24,
        bos_id=0,
        pad_id=1,
        eos_id=2,
        unk_id=3,
        control_symbols=["<mask>"],
    )
    for entry in proto.pieces:
        # Sums of these are exact in single and double precision, so both libraries break ties alike.
        entry.score = round(entry.score * 64) / 64
    (job.out / "sentencepiece.model").write_bytes(proto.SerializeToString())
    save(convert(proto), job.out)

    dev = list(labelled.load(articles, "dev").text)
    reference = sentencepiece.SentencePieceProcessor(model_proto=proto.SerializeToString()).encode(dev)
    saved = saving.load(job.out)
    ids = saved(dev, add_special_tokens=False, verbose=False).input_ids
    return {
        "pieces": len(proto.pieces),
        "dev_tokens_per_word": sum(map(len, ids)) / sum(len(text.split()) for text in dev),
        "dev_texts": len(dev),
        "same_ids_as_sentencepiece": sum(a == b for a, b in zip(ids, reference, strict=True)),
        "decoded_unchanged": sum(a == b for a, b in zip(saved.decode(ids), dev, strict=True)),
    }
