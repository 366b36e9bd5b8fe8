"""fastText vectors, trained on a corpus."""

from typing import Any

from gensim.models.fasttext import FastText, FastTextKeyedVectors, load_facebook_vectors, save_facebook_model

from nepali_study.data.corpus import documents
from nepali_study.jobs import Job
from nepali_study.params import Vectors
from nepali_study.storage import Artifact
from nepali_study.tasks.sentences import TOKEN

FILE = "vectors.bin"  # fastText's own format, which holds no code


def train_vectors(job: Job, corpus: Artifact, settings: Vectors) -> dict[str, Any]:
    text, words = job.cleared_scratch() / "words.txt", 0
    with text.open("w", encoding="utf-8") as file:
        for document in documents(corpus):
            tokens = TOKEN.findall(document)
            file.write(" ".join(tokens) + "\n")
            if (words := words + len(tokens)) >= settings.max_words:
                break
    model = FastText(
        corpus_file=str(text),
        sg=1,
        vector_size=settings.size,
        window=3,
        alpha=0.05,
        min_count=1 + (words > 100_000) + 3 * (words > 1_000_000),
        max_n=5,
        bucket=min(300_000, 10 * words),
        epochs=settings.epochs,
        seed=job.run.seed,
        workers=1,  # several would give other vectors in every run
    )
    save_facebook_model(model, str(job.out / FILE))
    return {"words": words, "distinct": len(model.wv)}


def load(vectors: Artifact) -> FastTextKeyedVectors:
    return load_facebook_vectors(str(vectors.path / FILE))
