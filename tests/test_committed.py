"""The committed tables and the manual say what the records and the schema say."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from nepali_study import records, storage
from tests import parameters_page

ROOT = Path(__file__).parents[1]
CPU = ROOT / "outputs/cpu"
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_committed_tables_follow_from_the_records_and_the_profile(command, tmp_path):
    shutil.copytree(CPU / "records", tmp_path / "outputs/cpu/records")
    shutil.copy(CPU / "manifest.json", tmp_path / "outputs/cpu")
    result = command(tmp_path, "run", "cpu", "--only", "10")
    assert result.returncode == 0, result.stderr
    for path in CPU.glob("tables/*.md"):
        assert (tmp_path / path.relative_to(ROOT)).read_text("utf-8") == path.read_text("utf-8"), path.name


def test_the_readme_gives_the_committed_figures():
    for row in pd.read_csv(CPU / "tables/scores.csv").to_dict("records"):
        predicted = pd.read_csv(CPU / f"predictions/{row['Model']}.csv")
        assert (predicted.label == predicted.prediction).sum() / 1446 == pytest.approx(
            row["Accuracy"], abs=1e-5
        )
    systems = pd.read_csv(CPU / "tables/systems.csv", index_col=0)
    quoted = re.findall(r"^\| `(.*?)` \| .*? \| (.*) \|$", README, re.M)
    assert len(quoted) == 3
    for name, figures in quoted:
        row = systems.loc[name]
        assert figures == f"{row.Accuracy:.2%} | {row['95% interval']} | {row['Macro-F1']:.2f}"
    for file, name in [("best-encoder", quoted[0][0]), ("best-system", quoted[1][0])]:
        predicted = pd.read_csv(CPU / f"predictions/{file}.csv")
        assert (predicted.label == predicted.prediction).sum() / 1446 == pytest.approx(
            systems.Accuracy[name], abs=1e-5
        )
    released = records.read(CPU / "records/07_adaptation/release/encoder.json")
    assert storage.digest(CPU / "model", "README.md") == released.digest
    assert (
        f"is {released.results['megabytes']:.0f} MB, has a test loss of {released.results['test_loss']:.2f}"
        in README
    )
    table = (CPU / "tables/tokenizers.md").read_text(encoding="utf-8")
    tokens = {row[1]: row[3] for row in (f" {line}".split(" | ") for line in table.splitlines()) if row[3:]}
    ours, theirs = tokens["bpe-joined-weighted (ours)"], tokens["maskey-unigram"]
    assert f"{ours} tokens per word**, against {theirs}" in README
    recipes = pd.read_csv(CPU / "tables/recipes.csv", index_col=0)["Dev accuracy"]
    assert f"{recipes['ours']:.1%} on dev, against {recipes['paper-tuned']:.1%}" in README


def test_the_other_quoted_figures_are_the_records():
    entities = records.read(CPU / "records/08_tasks/score/danfe-ner/xlm-r-whole.json").results["test"][0]
    assert f"reaches an F1 of {entities['score']:.2f}" in README
    speed = (ROOT / "docs/speed.md").read_text(encoding="utf-8")
    for folder in CPU.glob("records/*"):
        jobs = {each.key: each.seconds for each in map(records.read, folder.rglob("*.json"))}
        assert re.search(rf"^\| `{folder.name}` \| \d \| {sum(jobs.values()) / 60:.0f} \|", speed, re.M), (
            folder.name
        )


def test_the_latex_document_has_every_table_and_figure():
    included = re.findall(r"\{((?:tables|figures)/\w+)", (CPU / "exhibits.tex").read_text(encoding="utf-8"))
    saved = [*CPU.glob("tables/*.tex"), *CPU.glob("figures/*.pdf")]
    assert sorted(included) == sorted(f"{path.parent.name}/{path.stem}" for path in saved)


def test_the_parameters_page_is_the_schemas():
    assert parameters_page.PAGE.read_text(encoding="utf-8") == parameters_page.page()


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r'(?:\]\(|src=")([^#)"]+)', page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
