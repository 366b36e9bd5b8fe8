"""Finding out before any training that a later notebook would lack something."""

import os
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from multiprocessing import get_context

from nepali_study.data import sources
from nepali_study.errors import StudyError
from nepali_study.launch import end_with
from nepali_study.params import Classifier, Params


def check(params: Params, notebooks: list[str]) -> None:
    """Fetch every data source, tokenizer and model that these notebooks name."""
    if params.run.log_to and not find_spec(params.run.log_to):
        raise StudyError(f"run.log_to needs a package that is missing: pip install {params.run.log_to}")
    if "01_data" in notebooks:
        for source in [params.data.labelled, *params.data.corpus]:
            sources.dataset(source)
    tokenizers = list(params.tokenizers.compare.values()) if "02_tokenizers" in notebooks else []
    classifiers = params.classification.models.values() if "05_classification" in notebooks else []
    outside = [each for each in classifiers if each.encoder not in params.pretraining.recipes]
    if tokenizers or outside or params.run.device not in ("auto", "cpu"):
        # In a process of its own, or the command would hold torch's gigabyte for the whole run.
        with ProcessPoolExecutor(1, get_context("spawn"), end_with, (os.getpid(),)) as process:
            process.submit(_check_models, tokenizers, outside, params.run.device).result()


def _check_models(tokenizers: list[str], classifiers: list[Classifier], device_name: str) -> None:
    from nepali_study.training import device, models

    device.choose(device_name)
    for classifier in classifiers:
        models.load_config(sources.model(classifier.encoder).path, classifier.layers)
    for name in [*tokenizers, *(classifier.encoder for classifier in classifiers)]:
        _check_tokenizer(name)


def _check_tokenizer(name: str) -> None:
    from nepali_study.tokenization import saving

    path = sources.model(name, weights=False).path
    try:
        saving.backend(path)
    except Exception as error:  # `tokenizers` raises nothing narrower
        raise StudyError(f"{name} has no usable tokenizer: {error}") from None
