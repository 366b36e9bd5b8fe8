"""Short texts to show a tokenizer or a model on."""

from nepali_study.data import articles as labelled
from nepali_study.params import Params
from nepali_study.storage import Artifact

_NEPALI_PROMPTS = [
    "नेपालको राजधानी <mask> हो ।",
    "प्रधानमन्त्रीले यस्तो <mask> ।",
    "सरकारले दुई अर्ब <mask> खर्च गरेको छ ।",
]


def _openings(articles: Artifact) -> list[list[str]]:
    return [text.replace("<", "").split()[:8] or ["."] for text in labelled.load(articles, "dev").text[:3]]


def word_and_sentence(articles: Artifact) -> list[str]:
    """In place of the paper's Nepali examples: the start of a dev text, and its word with the most marks."""
    words = _openings(articles)[0]
    return [max(words, key=lambda word: len(word.encode()) - len(word)), " ".join(words)]


def prompts(params: Params, articles: Artifact) -> list[str]:
    if params.pretraining.prompts:
        return params.pretraining.prompts
    if params.data.language.lower() == "nepali":
        return _NEPALI_PROMPTS
    return [" ".join([*words[:2], "<mask>", *words[3:]]) for words in _openings(articles)]
