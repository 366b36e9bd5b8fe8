"""Reading any tokenizer, and saving one so that stock `AutoTokenizer` reloads it unchanged."""

from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, normalizers
from transformers import AutoTokenizer, PreTrainedTokenizerFast

from nepali_study.errors import StudyError
from nepali_study.tokenization import normaliser


def load(folder: Path) -> PreTrainedTokenizerFast:
    try:
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise StudyError(f"No tokenizer loads from {folder}: {str(error).splitlines()[0]}") from None
    # Given a config and no vocabulary, transformers builds a tokenizer of special tokens alone.
    if len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:
        raise StudyError(f"{folder} holds no tokenizer. Save the model's tokenizer there too.")
    return tokenizer


def backend(path: Path) -> Tokenizer:
    """The bare tokenizer in a `tokenizer.json` or a folder, without padding or truncation."""
    tokenizer = Tokenizer.from_file(str(path)) if path.is_file() else load(path).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def save(tokenizer: Tokenizer, special: dict[str, str], window: int, folder: Path) -> None:
    # The generic class, because a model's own class rebuilds the pipeline and drops our normaliser.
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        model_max_length=window,
        model_input_names=["input_ids", "attention_mask"],
        clean_up_tokenization_spaces=False,
        **special,
    ).save_pretrained(folder)


def save_for_raw_text(
    tokenizer: PreTrainedTokenizerFast, max_words: int | None, window: int, folder: Path, last_words: int = 0
) -> None:
    """Save an encoder's tokenizer so that it normalises and cuts raw text as the study does."""
    copy = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    own: Any = copy.normalizer
    rest = [] if own is None else list(own) if type(own).__name__ == "Sequence" else [own]
    first = normaliser.steps(max_words, last_words)
    copy.normalizer = normalizers.Sequence([*first, normalizers.Strip(), *rest])
    save(copy, tokenizer.special_tokens_map, window, folder)
