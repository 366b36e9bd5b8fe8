"""Arithmetic that a stock model does and the loss never uses, left out by hooks. Gradients are the same."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from types import MethodType
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.models.deberta.modeling_deberta import DebertaLayerNorm, DisentangledSelfAttention

Batch = dict[str, Tensor]
LABELS = ("labels", "next_sentence_label", "arcs")
IGNORE = -100  # the label of a position that is not predicted
# Model types whose classifier reads only the first position, each with the path to its layers and
# the module of a layer from whose input on no position looks at another.
_BERT = ("encoder.layer", "attention.output")
_POSITION_WISE = {
    "distilbert": ("transformer.layer", "sa_layer_norm"),
    **dict.fromkeys(["bert", "roberta", "xlm-roberta", "deberta"], _BERT),
}


def _narrow(model: PreTrainedModel, select: Callable[[Tensor], Tensor]) -> Any:
    """Go on with the selected positions only: from the last attention if we know the model, else after it."""
    if model.config.model_type in _POSITION_WISE:
        layers, module = _POSITION_WISE[model.config.model_type]
        last = model.base_model.get_submodule(layers)[-1].get_submodule(module)
        return last.register_forward_pre_hook(lambda _, inputs: tuple(map(select, inputs)))

    def after(_: nn.Module, inputs: Any, output: Any) -> None:
        output.last_hidden_state = select(output.last_hidden_state)

    return model.base_model.register_forward_hook(after)


def count(labels: Tensor) -> int:
    """The labels that the loss is a mean of."""
    return len(labels) if labels.is_floating_point() else int((labels != IGNORE).sum())


def heads(model: PreTrainedModel, batch: Batch) -> dict[str, tuple[Tensor, Tensor]]:
    """For each kind of label in the batch: a row of logits for each label that counts, and those labels."""
    inputs = {key: value.to(model.device) for key, value in batch.items() if key not in LABELS}
    labels = batch["labels"]
    if "owners" in batch:  # one of `word_models`, which have heads of their own
        return model(**{key: value.to(model.device) for key, value in batch.items()})
    if labels.ndim == 1 or labels.is_floating_point():
        known = model.config.model_type in _POSITION_WISE
        with _narrow(model, lambda states: states[:, :1]) if known else nullcontext():
            return {"labels": (model(**inputs).logits, labels.to(model.device))}

    places = (labels.flatten() != IGNORE).nonzero().squeeze(1)
    if "next_sentence_label" in batch:
        places = torch.cat([torch.arange(len(labels)) * labels.shape[1], places])
    if model.training:
        # Kernels are built for each shape, so keep the shapes few. The first position has no label.
        places = nn.functional.pad(places, (0, -len(places) % 16))
    labels, places = labels.flatten()[places].to(model.device), places.to(model.device)
    # Each position becomes a sequence of its own, and so BERT's pooler reads it too.
    with _narrow(model, lambda states: states.flatten(0, 1).index_select(0, places)[:, None]):
        output = model(**inputs)
    found = {"labels": (output[0].squeeze(1), labels)}
    if (follows := batch.get("next_sentence_label")) is not None:
        found["next_sentence_label"] = (
            output.seq_relationship_logits[: len(follows)],
            follows.to(model.device),
        )
    return found


def _heads_first(attention: nn.Module, states: Tensor) -> Tensor:
    if torch.is_autocast_enabled(states.device.type):
        states = states.to(torch.get_autocast_dtype(states.device.type))
    return DisentangledSelfAttention.transpose_for_scores(attention, states)


def _layer_norm(norm: Any, states: Tensor) -> Tensor:
    return nn.functional.layer_norm(
        states.float(), norm.weight.shape, norm.weight, norm.bias, norm.variance_epsilon
    )


def mend_deberta(model: PreTrainedModel) -> None:
    """Its float32 attention biases make half precision overflow, and it spells out its layer norms."""
    for module in model.modules():
        if isinstance(module, DisentangledSelfAttention):
            module.transpose_for_scores = MethodType(_heads_first, module)
        elif isinstance(module, DebertaLayerNorm):
            module.forward = MethodType(_layer_norm, module)


def compile_layers(model: PreTrainedModel) -> None:
    """Compile each layer but the last, whose hook changes at every step. The layers share one graph."""
    for module in model.base_model.modules():
        if isinstance(module, nn.ModuleList):
            for layer in module[:-1]:
                layer.compile()


class _Rows(nn.Module):
    """Some rows of an embedding table, under their original ids."""

    slots: Tensor

    def __init__(self, table: nn.Embedding, ids: Tensor) -> None:
        super().__init__()
        self.weight = nn.Parameter(table.weight.detach()[ids].clone())
        slots = torch.full((table.num_embeddings,), -1)
        slots[ids] = torch.arange(len(ids))
        self.register_buffer("slots", slots, persistent=False)
        self.padding = None if table.padding_idx not in ids.tolist() else int(slots[table.padding_idx])

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(self.slots[ids], self.weight, self.padding)


@contextmanager
def only_embeddings_of(model: PreTrainedModel, ids: Tensor) -> Iterator[None]:
    """Train only these rows of the embedding table: the others get no gradient, so AdamW leaves them.

    XLM-R's table has 192M weights, and Nepali news uses a twentieth of them.
    """
    table = model.get_input_embeddings()
    if type(table) is not nn.Embedding:  # a subclass may do more than look up rows
        yield
        return
    rows = _Rows(table, ids)
    model.set_input_embeddings(rows)
    yield
    table.weight.data[ids] = rows.weight.detach().cpu()
    model.set_input_embeddings(table)
