"""What an encoder has to beat."""

from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from nepali_study.data import articles as labelled
from nepali_study.data.text import WORD
from nepali_study.evaluation import predictions, selection
from nepali_study.jobs import Job
from nepali_study.storage import Artifact


def majority(job: Job, articles: Artifact) -> dict[str, Any]:
    train, dev, test = (labelled.load(articles, name) for name in labelled.SPLITS)
    label = train.label.mode()[0]
    predictions.save(job, [label] * len(test))
    point = {"dev_accuracy": (dev.label == label).mean(), "test_accuracy": (test.label == label).mean()}
    return {"curve": [point], "chosen": point}


def vectorizer() -> TfidfVectorizer:
    # scikit-learn's own token pattern would break words at every vowel sign.
    return TfidfVectorizer(tokenizer=WORD.findall, token_pattern=None, sublinear_tf=True)


def tfidf_svm(job: Job, articles: Artifact, penalties: list[float]) -> dict[str, Any]:
    """A linear SVM on the words of whole texts, with its C chosen on dev."""
    train, dev, test = (labelled.load(articles, name) for name in labelled.SPLITS)
    words = vectorizer()
    on_train, on_dev, on_test = words.fit_transform(train.text), *map(words.transform, (dev.text, test.text))
    curve, guesses = [], {}
    for penalty in penalties:
        svm = LinearSVC(C=penalty, random_state=job.run.seed, max_iter=10_000).fit(on_train, train.label)
        guesses[penalty] = svm.predict(on_test)
        scores = {
            "dev_accuracy": svm.score(on_dev, dev.label),
            "test_accuracy": svm.score(on_test, test.label),
        }
        curve.append({"C": penalty, **scores})
    chosen = selection.best_point(curve)
    predictions.save(job, guesses[chosen["C"]].tolist())
    return {"curve": curve, "chosen": chosen}
