"""Loading other people's encoders."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file

from nepali_study.errors import StudyError
from nepali_study.training import models


@pytest.fixture
def folder(pretrain_tiny, tmp_path):
    return shutil.copytree(pretrain_tiny()[1].path, tmp_path / "encoder")


def load(folder, layers=None):
    return models.load_classifier(folder, ["a", "b"], layers, True, 0)


def configure(folder, **changes):
    (folder / "config.json").write_text(
        json.dumps(json.loads((folder / "config.json").read_bytes()) | changes)
    )


def test_half_precision_loads_as_float32_and_first_layers_are_kept(folder):
    weights = {name: value.bfloat16() for name, value in load_file(folder / "model.safetensors").items()}
    save_file(weights, folder / "model.safetensors")
    configure(folder, dtype="bfloat16")
    [layer] = load(folder, layers=1).distilbert.transformer.layer
    torch.testing.assert_close(
        layer.ffn.lin1.weight, weights["distilbert.transformer.layer.0.ffn.lin1.weight"].float()
    )


def test_missing_weights_are_an_error(folder):
    weights = load_file(folder / "model.safetensors")
    save_file(
        {name: value for name, value in weights.items() if "lin2" not in name}, folder / "model.safetensors"
    )
    with pytest.raises(StudyError, match="lacks 4 weights"):
        load(folder)


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_pickled_objects_are_not_loaded(folder):
    (folder / "model.safetensors").unlink()
    torch.save({"weight": Touch(folder / "ran")}, folder / "pytorch_model.bin")
    with pytest.raises(StudyError, match="more than tensors"):
        load(folder)
    assert not (folder / "ran").exists()


def test_a_models_own_code_is_not_run(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    configure(folder, model_type="own", auto_map={"AutoConfig": "own.Config"})
    with pytest.raises(StudyError, match="never run"):
        load(folder)
    assert not (folder / "ran").exists()
