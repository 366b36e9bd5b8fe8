"""What a whole demo run leaves behind."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.metrics import f1_score
from transformers import pipeline

from nepali_study import project, read_labelled, records, storage
from nepali_study.data import sources

ROOT = Path(__file__).parents[1]


def results(demo, name):
    return records.read(demo / "records" / f"{name}.json").results


def test_every_table_and_figure_of_the_paper_is_there_and_marked(demo):
    tables = sorted(path.name[:6] for path in demo.glob("tables/table?_*.tex"))
    figures = sorted(path.name.split("_")[0] for path in demo.glob("figures/figure*.pdf"))
    assert tables == [f"table{number}" for number in range(1, 6)]
    assert {"figure1", "figure2", "figureA1", "figureA2"} <= set(figures)
    for path in [*demo.glob("tables/*"), *demo.glob("figures/*.csv"), *demo.glob("figures/*.svg")]:
        assert "Demonstration" in path.read_text(encoding="utf-8"), path.name


def test_scores_follow_from_the_predictions(demo):
    scores = pd.read_csv(demo / "tables/scores.csv", index_col="Model")
    assert sorted(scores.index) == sorted(p.stem for p in demo.glob("predictions/*") if p.stem[:5] != "best-")
    for name, row in scores.iterrows():
        table = pd.read_csv(demo / f"predictions/{name}.csv")
        assert list(table.columns) == ["id", "label", "prediction"]
        assert row.Accuracy == pytest.approx((table.label == table.prediction).mean(), abs=1e-5)
        assert row["Macro-F1"] == pytest.approx(
            f1_score(table.label, table.prediction, average="macro"), abs=1e-5
        )
    assert scores.Accuracy["tfidf-svm"] > scores.Accuracy["majority"] + 0.3
    assert scores.Accuracy.drop(["tfidf-svm", "majority"]).max() > scores.Accuracy["majority"] + 0.1


def test_encoders_learn_and_load_in_a_stock_pipeline(demo):
    for name in ("distilbert", "deberta"):
        curve = results(demo, f"04_pretraining/train/{name}")["curve"]
        assert curve[-1]["dev_loss"] < curve[0]["dev_loss"] - 0.1
        prompt, guesses = next(iter(results(demo, f"04_pretraining/fill-mask/{name}")["guesses"].items()))
        assert (
            pipeline("fill-mask", str(demo / "models/encoders" / name))(prompt)[0]["token_str"]
            == guesses[0][0]
        )


@pytest.mark.parametrize("name", ["distilbert", "deberta", "xlm-r-stand-in"])
def test_a_saved_classifier_gives_raw_text_the_evaluated_prediction(demo, name):
    raw = read_labelled(sources.HERE / "demo/articles").to_pandas().set_index("id").text
    table = pd.read_csv(demo / f"predictions/{name}.csv")
    classify = pipeline("text-classification", str(demo / "models/classifiers" / name))
    messy = [
        "\r\n\ufeff" + " \xa0\u200b".join(words[:16] + ["थप"] * 900 * (len(words) > 20) + words[16:])
        for words in map(str.split, raw[table.id])
    ]
    assert [each["label"] for each in classify(messy)] == list(table.prediction)


def test_the_final_systems_scores_follow_from_their_predictions(demo):
    systems = pd.read_csv(demo / "tables/systems.csv", index_col="System")
    for file, name in [("best-system", "ensemble"), ("best-encoder", "scratch-refit")]:
        table = pd.read_csv(demo / f"predictions/{file}.csv")
        assert systems.Accuracy[name] == pytest.approx((table.label == table.prediction).mean(), abs=1e-5)
    assert systems["Dev accuracy"].isna().tolist() == [False] * 7 + [True] * 3  # a refit has seen dev
    assert systems.TFLOP["adapted"] > systems.TFLOP["direct"]


def test_every_task_and_language_has_its_scores(demo):
    tasks, languages = (pd.read_csv(demo / f"tables/{name}.csv") for name in ("tasks", "languages"))
    assert set(tasks.task) == {"ner", "pos", "parsing", "sentiment", "analogy"}
    assert len(languages) == 10 and set(languages.script) == {"own", "latin"}
    for table in (tasks, languages):
        assert ((table.low <= table.score) & (table.score <= table.high) & (table.high <= 1)).all()
        assert set(table.cut.dropna()) == {"first 1 layers"}
    assert tasks.query("task == 'pos' and model == 'bilstm'").score.item() > 0.9


def test_every_saved_model_has_a_card(demo):
    folders = [path.parent for path in demo.rglob("model.safetensors")]
    assert len(folders) == 9
    for folder in folders:
        card = (folder / "README.md").read_text(encoding="utf-8")
        assert re.findall("^## (.*)", card, re.M)[:4] == ["Use", "Data", "Procedure", "Scores"], folder
        assert "| demo-articles | model-written |" in card
    loss = results(demo, "07_adaptation/release/encoder")["test_loss"]
    assert f"| test | 15% | {loss:.2f} |" in (demo / "model/README.md").read_text(encoding="utf-8")


def test_the_report_is_one_page_with_contents(demo):
    page = BeautifulSoup((demo / "report.html").read_bytes(), "html.parser")
    assert [link.text[:2] for link in page.select("nav .h1")] == [*(f"{n}." for n in range(1, 10)), "Co"]
    assert all(page.select(link["href"]) for link in page.select("a"))
    assert {tag["src"][:15] for tag in page.select("[src]")} == {"data:image/png;"}
    assert page.select("details pre") and not page.select("script, details[open]")


def test_a_kept_encoder_is_not_trained_again(demo, command, tmp_path):
    shutil.copytree(demo.parents[1], tmp_path, dirs_exist_ok=True)
    shutil.rmtree(
        tmp_path / "work" / records.read(demo / "records/07_adaptation/release/pretraining.json").key
    )
    result = command(tmp_path, "run", "demo", "--only", "07")
    assert result.returncode == 0 and "release/pretraining" not in result.stderr, result.stderr
    assert storage.digest(tmp_path / "outputs/demo/model") == storage.digest(demo / "model")


def test_recipes_get_equal_compute_and_never_see_the_test_split(demo):
    spent = pd.read_csv(demo / "tables/recipes.csv").TFLOP
    assert spent.between(0.01, 0.0106).all()
    assert not [
        path
        for path in (demo / "records/06_recipes").rglob("*.json")
        if b"test_accuracy" in path.read_bytes()
    ]
    ours, other = (
        results(demo, f"06_recipes/bits/{name}")["bits_per_character"]
        for name in ("ours", "ours-without-muon")
    )
    assert results(demo, "06_recipes/compare/ours-without-muon")["bits_per_character"] == pytest.approx(
        other - ours
    )


def test_notebooks_and_the_log_are_clean(demo):
    for name in project.NOTEBOOKS:
        assert not any(
            cell.get("outputs") for cell in nbformat.read(ROOT / f"notebooks/{name}.ipynb", 4).cells
        )
        outputs = [
            o
            for cell in nbformat.read(demo / f"notebooks/{name}.ipynb", 4).cells
            for o in cell.get("outputs", [])
        ]
        assert {output.output_type for output in outputs} <= {"display_data", "execute_result"} and outputs
    for path in [*demo.rglob("*.json"), *demo.rglob("*.ipynb")]:
        assert demo.parents[1].name not in path.read_text(encoding="utf-8"), path
    log = (demo.parents[1] / "log.txt").read_text(encoding="utf-8")
    assert not re.search(r"warning|traceback|%\|", log, re.I) and len(log.splitlines()) < 300, log


def test_plots_need_only_the_records_and_change_no_byte(demo, command, tmp_path):
    """With a `python3` kernel that points nowhere, and a locale that is not UTF-8."""
    out = tmp_path / "outputs/demo"
    shutil.copytree(demo / "records", out / "records")
    shutil.copy(demo / "manifest.json", out)
    kernel = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    storage.write(tmp_path / "kernels/python3/kernel.json", json.dumps(kernel).encode())
    env = {"JUPYTER_PATH": str(tmp_path), "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = command(tmp_path, "run", "demo", "--only", "10", env=env)
    assert result.returncode == 0, result.stderr
    for folder in ("tables", "figures"):
        assert storage.digest(out / folder) == storage.digest(demo / folder)


def test_plain_papermill_runs_without_warnings(demo, tmp_path):
    def papermill(*options):
        command = [sys.executable, "-m", "papermill", ROOT / "notebooks/01_data.ipynb", "out.ipynb", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    result = papermill("-f", ROOT / "params/demo.yaml")
    # ipykernel says this of every kernel that plain papermill starts, before any notebook code runs.
    log = result.stderr.replace("WARNING | Kernel is running over TCP without encryption", "")
    assert result.returncode == 0 and not re.search("warning|unknown parameter", log, re.I), log
    assert (tmp_path / "outputs/demo/tables/corpus.csv").read_bytes() == (
        demo / "tables/corpus.csv"
    ).read_bytes()
    misspelt = papermill("-y", "tokenisers: {vocab_size: 600}")
    assert misspelt.returncode and "did you mean `tokenizers`" in misspelt.stderr
