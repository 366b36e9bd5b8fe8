"""Finding out before any training that a later notebook would lack something."""

import json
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
            sources.model(name, weights=False)
    if "05_classification" in notebooks:
        for name, classifier in params.classification.models.items():
            if classifier.encoder not in params.pretraining.recipes:
                config = json.loads((sources.model(classifier.encoder).path / "config.json").read_bytes())
                layers = config.get("num_hidden_layers") or config.get("n_layers")
                if layers and (classifier.layers or 0) > layers:
                    raise StudyError(f"{name} keeps {classifier.layers} layers of an encoder with {layers}.")
