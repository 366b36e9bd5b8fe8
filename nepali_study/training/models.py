"""Building the paper's architectures, and loading any encoder safely."""

import math
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from transformers import (
    AutoConfig,
    AutoModelForMaskedLM,
    AutoModelForPreTraining,
    AutoModelForSequenceClassification,
    PreTrainedConfig,
    PreTrainedModel,
    PreTrainedTokenizerBase,
)

from nepali_study.errors import StudyError
from nepali_study.params import WINDOW, Model

# What the published base models set beside their size. transformers' defaults for DeBERTa switch its
# disentangled attention off, which would make it a plain BERT.
_ROBERTA = {"max_position_embeddings": WINDOW + 2, "type_vocab_size": 1, "layer_norm_eps": 1e-5}
_SETTINGS: dict[str, dict[str, Any]] = {
    "distilbert": {},
    "deberta": {"relative_attention": True, "position_biased_input": False, "pos_att_type": ["c2p", "p2c"]},
    "xlm-roberta": _ROBERTA,
    "roberta": _ROBERTA,
    "bert": {},
    # Two layers in three look only four tokens each way, which a small model learns from far sooner.
    "modernbert": {"max_position_embeddings": WINDOW, "classifier_pooling": "mean", "local_attention": 8},
}
_SAFELY = {"dtype": torch.float32, "trust_remote_code": False}

transformers.logging.set_verbosity_error()  # `_load` judges missing weights itself
transformers.logging.disable_progress_bar()


def build(
    model: Model,
    tokenizer: PreTrainedTokenizerBase,
    seed: int,
    dropout: float | None = None,
    next_sentence: bool = False,
) -> PreTrainedModel:
    """A masked language model with random weights."""
    settings = {"intermediate_size": 4 * model.hidden} | _SETTINGS[model.architecture]
    if model.architecture == "distilbert":
        settings["hidden_dim"] = settings.pop("intermediate_size")
    if model.architecture == "modernbert":
        # Its gated feed-forward layer has three matrices, and this gives it as many weights as the others'.
        settings["intermediate_size"] = 16 * math.ceil(model.hidden / 6)
        settings |= {"cls_token_id": tokenizer.bos_token_id, "sep_token_id": tokenizer.eos_token_id}
    config = AutoConfig.for_model(
        model.architecture,
        vocab_size=len(tokenizer),
        pad_token_id=tokenizer.pad_token_id,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        num_hidden_layers=model.layers,
        hidden_size=model.hidden,
        num_attention_heads=model.heads,
        **settings,
    )
    if dropout is not None:
        config.update({key: dropout for key in config.to_dict() if "dropout" in key and "classif" not in key})
    torch.manual_seed(seed)
    return (AutoModelForPreTraining if next_sentence else AutoModelForMaskedLM).from_config(config)


def load_config(folder: Path, layers: int | None) -> PreTrainedConfig:
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError):
        raise StudyError(
            f"{folder} is no model that transformers knows. A model's own code is never run."
        ) from None
    if (layers or 0) > config.num_hidden_layers:
        raise StudyError(f"`layers` is {layers}, and {folder} has {config.num_hidden_layers}.")
    config.num_hidden_layers = layers or config.num_hidden_layers
    return config


def load_classifier(
    folder: Path, classes: list[str], layers: int | None, pretrained: bool, seed: int
) -> PreTrainedModel:
    """The encoder in the folder under a new head, in float32 whatever precision it was saved in."""
    config = load_config(folder, layers)
    config.id2label = dict(enumerate(classes))
    config.label2id = {name: number for number, name in enumerate(classes)}
    config.problem_type = "single_label_classification"
    torch.manual_seed(seed)
    if not pretrained:
        return AutoModelForSequenceClassification.from_config(config, **_SAFELY)
    return _load(AutoModelForSequenceClassification, folder, config)


def load_masked_lm(folder: Path, layers: int | None = None) -> PreTrainedModel:
    return _load(AutoModelForMaskedLM, folder, load_config(folder, layers), with_head=True)


def _load(kind: Any, folder: Path, config: PreTrainedConfig, with_head: bool = False) -> PreTrainedModel:
    try:
        model, report = kind.from_pretrained(
            folder, config=config, output_loading_info=True, ignore_mismatched_sizes=True, **_SAFELY
        )
    except (OSError, UnpicklingError, SafetensorError):
        raise StudyError(
            f"The weights in {folder} are missing, damaged, or hold more than tensors."
        ) from None
    fresh = {*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])}
    needed = "" if with_head else model.base_model_prefix
    body = sorted(key for key in fresh if key.startswith(needed) and "pooler" not in key)
    if body:
        raise StudyError(f"The encoder lacks {len(body)} weights, such as {body[0]}. They would be random.")
    return model


def window(model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase) -> int:
    """The most tokens that the model reads. RoBERTa's positions start after its padding id."""
    skipped = getattr(getattr(model.base_model, "embeddings", None), "padding_idx", -1) + 1
    positions = getattr(model.config, "max_position_embeddings", WINDOW) - skipped
    return min(positions, tokenizer.model_max_length)
