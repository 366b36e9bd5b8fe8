"""Finding out before any training that a later notebook would lack something."""

import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from multiprocessing import get_context

from nepali_study.data import sources
from nepali_study.errors import StudyError
from nepali_study.helpers import end_with
from nepali_study.params import RELEASED, WORD_BASELINES, Analogies, Params, Section, Source
from nepali_study.project import NOTEBOOKS


def _sections(value: object) -> Iterator[Section]:
    """Every section at or below a value of the parameters."""
    if isinstance(value, Section):
        yield value
        value = dict(value)
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else []:
        yield from _sections(inner)


def check(params: Params, notebooks: list[str]) -> None:
    """Fetch every data source, tokenizer and model that these notebooks name."""
    if params.run.log_to and not find_spec(params.run.log_to):
        raise StudyError(f"run.log_to needs a package that is missing: pip install {params.run.log_to}")
    sections = {section for name in notebooks for section in NOTEBOOKS[name]}
    named = [each for section in sorted(sections) for each in _sections(getattr(params, section))]
    for each in named:
        if isinstance(each, Source):
            sources.dataset(each)
        elif isinstance(each, Analogies):
            sources.dataset(Source(path=each.path))
    tokenizers = list(params.tokenizers.compare.values()) if "02_tokenizers" in notebooks else []
    own = {None, RELEASED, *WORD_BASELINES, *params.pretraining.recipes}
    own.update(params.adaptation.encoders if params.adaptation else [])
    encoders = [(getattr(each, "encoder", None), getattr(each, "layers", None)) for each in named]
    encoders += [
        (name, None) for each in named if isinstance(each, Analogies) for name in each.models.values()
    ]
    outside = [(str(name), layers) for name, layers in dict.fromkeys(encoders) if name not in own]
    if tokenizers or outside or params.run.device not in ("auto", "cpu"):
        # In a process of its own, or the command would hold torch's gigabyte for the whole run.
        with ProcessPoolExecutor(1, get_context("spawn"), end_with, (os.getpid(),)) as process:
            process.submit(_check_models, tokenizers, outside, params.run.device).result()


def _check_models(tokenizers: list[str], encoders: list[tuple[str, int | None]], device_name: str) -> None:
    from nepali_study.training import device, models

    device.choose(device_name)
    for name, layers in encoders:
        models.load_config(sources.model(name).path, layers)
    for name in dict.fromkeys([*tokenizers, *(name for name, _ in encoders)]):
        _check_tokenizer(name)


def _check_tokenizer(name: str) -> None:
    from nepali_study.tokenization import saving

    path = sources.model(name, weights=False).path
    try:
        saving.backend(path)
    except Exception as error:  # `tokenizers` raises nothing narrower
        raise StudyError(f"{name} has no usable tokenizer: {error}") from None
