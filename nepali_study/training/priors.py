"""Starting a model from what counting tells about the corpus, which gradient descent is slow to learn."""

import numpy as np
import torch
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from transformers import PreTrainedModel

_MOST_TOKENS = 20_000_000
_LENGTH = 2  # of each vector, chosen on dev loss
_CONTEXTS = 3000  # the commonest tokens


def log_frequencies(counts: np.ndarray) -> np.ndarray:
    return np.log((counts + 1) / (counts + 1).sum())


@torch.no_grad()
def set_frequency_bias(model: PreTrainedModel, counts: np.ndarray) -> None:
    model.get_output_embeddings().bias.copy_(torch.from_numpy(log_frequencies(counts)))


def word_vectors(stream: np.ndarray, counts: np.ndarray, width: int, seed: int) -> np.ndarray:
    """An SVD of each token's positive mutual information with its left and right neighbours."""
    ids, pieces = np.asarray(stream[:_MOST_TOKENS], np.int32), len(counts)
    common = np.argsort(-counts, kind="stable")[:_CONTEXTS]
    sides = []
    for distance in (1, 2):
        ones = np.ones(len(ids) - distance, np.float32)
        pairs = sparse.csr_array((ones, (ids[:-distance], ids[distance:])), (pieces, pieces))
        sides += [pairs[:, common] / distance, pairs.T.tocsr()[:, common] / distance]
    table = sparse.hstack(sides, "coo")
    expected = table.sum(1)[table.row] * table.sum(0)[table.col] / table.sum()
    table.data = np.log(table.data / expected).clip(min=0).astype(np.float32)
    left, values, _ = randomized_svd(table.tocsr(), min(width, *table.shape), n_iter=1, random_state=seed)
    return left * np.sqrt(values)


@torch.no_grad()
def set_word_vectors(model: PreTrainedModel, stream: np.ndarray, counts: np.ndarray, seed: int) -> None:
    weight = model.get_input_embeddings().weight
    vectors = torch.from_numpy(word_vectors(stream, counts, weight.shape[1], seed))
    seen = vectors.norm(dim=1) > 1e-6  # the others, such as `<mask>`, stay random
    vectors = torch.nn.functional.normalize(vectors[seen] - vectors[seen].mean(0), dim=1)
    weight[seen, : vectors.shape[1]] = vectors * _LENGTH
