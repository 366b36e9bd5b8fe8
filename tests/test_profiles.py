import math

import pytest

from nepali_study import profiles
from nepali_study.errors import StudyError
from nepali_study.params import Budget, Params, Recipe
from nepali_study.training.pretraining import pretrain

PROFILES = ["demo", "cpu", "gpu", "paper", "own-data", "fine-tune"]


@pytest.mark.parametrize("name", PROFILES)
def test_a_profile_survives_the_trip_to_a_notebook(name):
    params = profiles.load(name)
    assert params.run.name == name
    assert Params.model_validate(params.model_dump(mode="json", exclude_defaults=True)) == params


def test_the_paper_profile_has_the_published_settings():
    params = profiles.load("paper")
    race = params.feasibility.races["paper"]
    assert {name: (r.batch_size, r.mask_rates) for name, r in race.items()} == {
        "distilbert": (28, [0.15]),
        "deberta": (6, [0.2]),
        "xlm-roberta": (1, [0.15]),
    }
    assert (params.feasibility.threshold, params.pretraining.budget.block) == (4, 512)
    assert len(params.classification.models) == 5


@pytest.mark.parametrize(("name", "millions"), [("distilbert", 43), ("deberta", 100), ("xlm-roberta", 86)])
def test_a_full_size_model_takes_steps(run_job, sample, name, millions):
    """The weights beside the embeddings are those of the published base models."""
    model = profiles.load("paper").models[name]
    assert model == profiles.load("gpu").models[name]
    results, _ = run_job(
        pretrain,
        tokens=sample.tokens,
        tokenizer=sample.tokenizer,
        model=model,
        recipe=Recipe(learning_rate=5e-5, batch_size=2, mask_rates=0.5),
        budget=Budget(block=32, max_tokens=192, evaluations=3, eval_blocks=4),
        threshold=0.1,
    )
    assert (results["weights"] - 768 * 1000) / 1e6 == pytest.approx(millions, abs=1)
    losses = [point["dev_loss"] for point in results["curve"]]
    assert len(set(losses)) == 3 and losses == pytest.approx([math.log(1000)] * 3, abs=0.6)


def test_a_file_extends_a_profile(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(
        "extends: cpu\ntokenizers: {compare: null}\nmodels: {deberta: {layers: 2}}\n"
        "pretraining: {recipes: {distilbert: {learning_rate: 2e-5}, modernbert: null}}\n"
        "classification: {models: {modernbert: null}}\n"
        "recipes: {entries: {no-muon: null, ours: {muon_rate: null}}}\n",
        encoding="utf-8-sig",
    )
    params = profiles.load(str(path), ["classification.grid.0.learning_rate=3e-6", "run.seed=7"])
    assert params.pretraining.recipes["distilbert"].learning_rate == 2e-5  # YAML reads it as a string
    assert params.classification.grid[0].learning_rate == 3e-6
    assert (params.run.name, params.run.seed, params.tokenizers.compare) == ("mine", 7, {})
    assert (params.models["deberta"].layers, params.models["deberta"].hidden) == (2, 192)
    assert list(params.pretraining.recipes) == ["distilbert", "deberta"]
    assert "no-muon" not in params.recipes.entries and params.recipes.entries["ours"].muon_rate is None


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("pretraining.recipes.deberta.lerning_rate=1", "did you mean `learning_rate`"),
        ("tokenisers.vocab_size=600", "did you mean `tokenizers`"),
        ("data.seed=1", "belongs in another section"),
        ("data.script=Devnagari", "not a Unicode script"),
        ("models.deberta.heads=5", "multiple of heads"),
        ("pretraining.recipes.deberta.next_sentence=true", "needs the architecture `bert`"),
        ("recipes.entries.ours.tokenizer=bep", "must be one of unigram, bpe"),
        ("classification.grid.9.epochs=1", "from 0 to 1"),
        ("run.seed", "write key=value"),
    ],
)
def test_mistakes_are_named(assignment, message):
    with pytest.raises(StudyError, match=message):
        profiles.load("demo", [assignment])
