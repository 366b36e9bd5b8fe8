"""A vector for each word, from an encoder or a baseline, under a head for the task."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from nepali_study.training.shortcuts import IGNORE

_NEVER = -1e4  # the score of an impossible head


class Fixed(nn.Module):
    """fastText's vectors as they are. Id 0 is padding, and id 1 a sentence's start."""

    table: Tensor

    def __init__(self, vectors: np.ndarray) -> None:
        super().__init__()
        scaled = nn.functional.layer_norm(torch.from_numpy(vectors - vectors.mean(0)), vectors.shape[1:])
        self.register_buffer("table", nn.functional.pad(scaled, (0, 0, 2, 0)), persistent=False)
        self.config = SimpleNamespace(hidden_size=vectors.shape[1])

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> tuple[Tensor]:
        return (self.table[input_ids],)


class BiLstm(Fixed):
    """Over those vectors, and learnt ones for each word and its first and last letters."""

    affixes: Tensor

    def __init__(self, vectors: np.ndarray, words: list[str], width: int = 128) -> None:
        super().__init__(vectors)
        ids: dict[tuple[int, str], int] = {}
        parts = (enumerate([w, w[:2], w[:4], w[-1:], w[-2:], w[-3:], w[-4:]]) for w in ["", "", *words])
        affixes = [[ids.setdefault(part, len(ids)) for part in each] for each in parts]
        self.register_buffer("affixes", torch.tensor(affixes), persistent=False)
        self.learnt = nn.Embedding.from_pretrained(
            torch.zeros(len(ids), 64), freeze=False
        )  # unseen ones add 0
        self.lstm = nn.LSTM(
            vectors.shape[1] + 64, width, 2, batch_first=True, dropout=0.3, bidirectional=True
        )
        self.config.hidden_size = 2 * width

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> tuple[Tensor]:
        learnt = nn.functional.dropout2d(
            self.learnt(self.affixes[input_ids]).flatten(0, 1)[..., None], 0.3, self.training
        )
        both = torch.cat([self.table[input_ids], learnt.sum(1).view(*input_ids.shape, -1)], -1)
        both = nn.functional.dropout(both, 0.3, self.training)
        packed = pack_padded_sequence(both, attention_mask.sum(1).cpu(), True, enforce_sorted=False)
        with torch.autocast(both.device.type, enabled=False):
            return (pad_packed_sequence(self.lstm(packed)[0], True, total_length=input_ids.shape[1])[0],)


class Biaffine(nn.Module):
    """Dozat and Manning's scorer: of each word as each other's head, and of the relation between them."""

    def __init__(self, width: int, relations: int, arc: int = 256, relation: int = 64) -> None:
        super().__init__()
        self.sizes = [arc, arc, relation, relation]
        self.project = nn.Sequential(nn.Linear(width, sum(self.sizes)), nn.GELU(), nn.Dropout(0.2))
        self.arc = nn.Linear(arc, arc)
        self.relation = nn.Linear((relation + 1) ** 2, relations)

    def forward(self, words: Tensor, present: Tensor) -> tuple[Tensor, Callable[[Tensor], Tensor]]:
        """The arcs' scores, and a function from each word's head to its relations' scores."""
        child, head, of_child, of_head = self.project(words).split(self.sizes, -1)
        allowed = present[:, None] & ~torch.eye(words.shape[1], dtype=torch.bool, device=words.device)
        arcs = (self.arc(child) @ head.mT).masked_fill(~allowed, _NEVER)[:, 1:]

        def relations(heads: Tensor) -> Tensor:
            chosen = of_head.take_along_dim(heads.clamp(min=0)[..., None], 1)
            left, right = (nn.functional.pad(each, (0, 1), value=1) for each in (of_child[:, 1:], chosen))
            return self.relation((left[..., None] * right[..., None, :]).flatten(2))

        return arcs, relations


class WordModel(nn.Module):
    """`owners` gives each token's word, counted from 1. The first token is word 0, a parser's root."""

    def __init__(self, body: Any, classes: int, parses: bool) -> None:
        super().__init__()
        self.base_model, self.dropout = body, nn.Dropout(0.1)
        self.head = (Biaffine if parses else nn.Linear)(body.config.hidden_size, classes)

    @property
    def device(self) -> torch.device:
        return next(self.head.parameters()).device

    def words(
        self, input_ids: Tensor, attention_mask: Tensor, owners: Tensor, count: int
    ) -> tuple[Tensor, Tensor]:
        """The mean of each word's tokens, and whether the sentence has that word."""
        states = self.base_model(input_ids=input_ids, attention_mask=attention_mask)[0]
        owned = owners[:, None] == torch.arange(count + 1, device=owners.device)[:, None]
        return self.dropout(owned / owned.sum(2, keepdim=True).clamp(min=1) @ states), owned.any(2)

    def forward(
        self, labels: Tensor, arcs: Tensor | None = None, **inputs: Tensor
    ) -> dict[str, tuple[Tensor, Tensor]]:
        """As `shortcuts.heads`. A label for a whole text is that of one word, which owns all its tokens."""
        words, present = self.words(count=labels.shape[1], **inputs)
        counts = labels != IGNORE
        if arcs is None:
            return {"labels": (self.head(words[:, 1:][counts]), labels[counts])}
        scores, relations = self.head(words, present)
        return {"labels": (relations(arcs)[counts], labels[counts]), "arcs": (scores[counts], arcs[counts])}

    def predict(self, labels: Tensor, arcs: Tensor | None = None, **inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Each word's class and head. The labels give only their shape."""
        words, present = self.words(count=labels.shape[1], **inputs)
        heads = torch.zeros_like(labels)
        if arcs is None:
            return self.head(words[:, 1:]).argmax(-1), heads
        scores, relations = self.head(words, present)
        for row, length in enumerate((present.sum(1) - 1).tolist()):
            own = scores[row, :length, : length + 1].log_softmax(-1).cpu().numpy()
            heads[row, :length] = torch.tensor(best_tree(own))
        return relations(heads).argmax(-1), heads


def best_tree(scores: np.ndarray) -> list[int]:
    """The heads of the best tree with one root. Row i scores the root and each word as word i + 1's head."""
    from ufal.chu_liu_edmonds import chu_liu_edmonds

    square = np.pad(scores.astype(float), ((1, 0), (0, 0)), constant_values=np.nan)
    square[:, 0] -= 1 + np.ptp(scores) * len(scores)  # no gain elsewhere pays for a second root
    np.fill_diagonal(square, np.nan)
    return chu_liu_edmonds(square)[0][1:]
