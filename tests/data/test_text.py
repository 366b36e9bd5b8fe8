"""Normalising, deduplicating and splitting."""

import unicodedata

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nepali_study.data import articles, sources
from nepali_study.data.cleaning import clean
from nepali_study.data.corpus import documents, prepare_corpus
from nepali_study.data.overlap import HeldOut, fingerprint
from nepali_study.data.text import WORD, bare_words, normalise
from nepali_study.errors import StudyError
from nepali_study.evaluation.baselines import vectorizer
from nepali_study.params import Data, Source

DATA = Data(labelled="unused", corpus=[])


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("\r\n\ufeffफ्लु  लाग्यो\t", "फ्लु लाग्यो"),
        ("गर्\u200dयो श्रीमान्\u200cको", "गर्\u200dयो श्रीमान्\u200cको"),
        ("\u0958", "\u0915\u093c"),
        ("Nepal\xa0½ ﬁ", "Nepal ½ ﬁ"),
    ],
)
def test_normalise(raw, expected):
    assert normalise(raw) == expected


@given(st.text())
def test_normalising_is_final_and_loses_no_letter_or_mark(text):
    def letters(each):
        return sorted(c for c in unicodedata.normalize("NFD", each) if unicodedata.category(c)[0] in "LMN")

    assert normalise(normalise(text)) == normalise(text)
    assert letters(normalise(text)) == letters(text)


def test_a_word_holds_its_vowel_signs_and_joiners():
    text = "नेपाली गर्\u200dयो।"
    assert WORD.findall(text) == vectorizer().build_analyzer()(text) == ["नेपाली", "गर्\u200dयो"]
    assert len(bare_words(text)) == 2


def test_copies_differ_in_punctuation_but_not_in_marks():
    fruit, spaced, flu = (fingerprint(bare_words(t)) for t in ["फल मीठो छ", "फल,  मीठो छ।", "फ्लु मीठो छ"])
    assert fruit == spaced != flu


def test_preeti_is_not_in_the_script():
    assert clean(["g]kfn ;/sf/"], HeldOut([], 0.4), "Devanagari", 0.5)[0].dropped == "not in the script"


def story(number, length=60):
    return " ".join(f"शब्द{number}क{place}" for place in range(length))


def test_every_drop_is_counted_and_no_held_out_text_is_left(tmp_path, run_job, sample):
    test = articles.load(sample.articles, "test").text.iloc[0]
    lines = [
        story(1),
        story(1) + " ।",
        "In English",
        f"काठमाडौं — {test}",
        f"{story(2, 300)} {test}",
        story(3),
    ]
    (tmp_path / "mine.txt").write_text("\n".join(lines), encoding="utf-8")
    source = sources.dataset(Source(path=str(tmp_path / "mine.txt")))
    data = DATA.model_copy(update={"pretrain_on_train": False})
    results, corpus = run_job(prepare_corpus, corpora=[source], articles=sample.articles, data=data)
    assert list(documents(corpus)) == [story(1), story(3)]
    counts = {"read": 6, "empty": 0, "not in the script": 1, "repeat": 1, "overlaps held-out text": 2}
    assert results["sources"][source.name] == counts | {"kept": 2, "words": 120}
    _, repeats = run_job(
        prepare_corpus, corpora=[source], articles=sample.articles, data=data, keep_repeats=True
    )
    assert list(documents(repeats)) == [*lines[:2], story(3)]


@settings(max_examples=30)
@given(
    st.lists(st.tuples(st.integers(0, 40), st.sampled_from(["", " ।", " थप"])), min_size=5), st.integers(0, 9)
)
def test_copies_never_straddle_splits(rows, seed):
    table = pd.DataFrame(
        [{"story": n, "text": story(n) + end, "label": str(n % 3), "split": "train"} for n, end in rows]
    )
    kept, dropped = articles.split(table, DATA, seed)
    assert kept.groupby("story").split.nunique().max() == 1
    assert len(kept) + sum(dropped.values()) == len(table)
    assert kept.equals(articles.split(table, DATA, seed)[0])


def test_splits_are_stratified_and_a_lone_example_trains():
    labels = ["a"] * 100 + ["b"] * 20 + ["lone"]
    table = pd.DataFrame({"text": map(story, range(121)), "label": labels, "split": "train"})
    kept, _ = articles.split(table, DATA, 0)
    counts = pd.crosstab(kept.label, kept.split)[["train", "dev", "test"]]
    assert counts.to_numpy().tolist() == [[81, 9, 10], [16, 2, 2], [1, 0, 0]]


def test_a_given_test_split_stays_whole():
    texts = [story(0), story(0), "", *map(story, range(20))]
    table = pd.DataFrame({"text": texts, "label": "a", "split": ["test"] * 3 + ["train"] * 20})
    kept, dropped = articles.split(table, DATA, 0)
    assert (list(kept.text[kept.split == "test"]), dropped["repeat"]) == (texts[:3], 1)


def test_another_script_must_be_named(tmp_path, run_job):
    rows = "".join(f"xale bi dem na {number},{number % 2}\n" for number in range(40))
    (tmp_path / "wolof.csv").write_text(f"text,label\n{rows}")
    with pytest.raises(StudyError, match=r"Set data\.script"):
        run_job(
            articles.prepare_articles,
            source=sources.dataset(Source(path=str(tmp_path / "wolof.csv"))),
            data=DATA,
        )
