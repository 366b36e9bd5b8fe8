"""Arithmetic that a stock model does and the loss never uses, left out by hooks. Gradients are the same."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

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


def logits(model: PreTrainedModel, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    """One row of logits for each label that counts, and those labels."""
    inputs = dict(batch)
    labels = inputs.pop("labels")
    if labels.ndim == 2:
        places = (labels.flatten() != IGNORE).nonzero().squeeze(1)
        with _narrow(model, lambda states: states.flatten(0, 1).index_select(0, places)[None]):
            return model(**inputs).logits.squeeze(0), labels.flatten()[places]
    if model.config.model_type not in _POSITION_WISE:
        return model(**inputs).logits, labels
    with _narrow(model, lambda states: states[:, :1]):
        return model(**inputs).logits, labels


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
