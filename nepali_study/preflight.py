"""Finding out before any training that a later notebook would lack something."""

from importlib.util import find_spec

from nepali_study.data import sources
from nepali_study.errors import StudyError
from nepali_study.params import Params


def check(params: Params, notebooks: list[str]) -> None:
    """Fetch every data source, tokenizer and model that these notebooks name."""
    if params.run.log_to and not find_spec(params.run.log_to):
        raise StudyError(f"run.log_to needs a package that is missing: pip install {params.run.log_to}")
    if params.run.device not in ("auto", "cpu"):
        from nepali_study.training import device

        device.choose(params.run.device)
    if "01_data" in notebooks:
        for source in [params.data.labelled, *params.data.corpus]:
            sources.dataset(source)
    if "02_tokenizers" in notebooks:
        for name in params.tokenizers.compare.values():
            _check_tokenizer(name)
    if "05_classification" in notebooks:
        for classifier in params.classification.models.values():
            if classifier.encoder not in params.pretraining.recipes:
                from nepali_study.training import models

                models.load_config(sources.model(classifier.encoder).path, classifier.layers)
                _check_tokenizer(classifier.encoder)


def _check_tokenizer(name: str) -> None:
    from nepali_study.tokenization import saving

    path = sources.model(name, weights=False).path
    try:
        saving.backend(path)
    except Exception as error:  # `tokenizers` raises nothing narrower
        raise StudyError(f"{name} has no usable tokenizer: {error}") from None
