"""A task's data as one table: that of `data.articles`, with each sentence's `words`, `tags` and `heads`."""

import csv
from functools import cache
from typing import Any

import pandas as pd
import regex

from nepali_study.data import articles as labelled
from nepali_study.data import corpus as corpora
from nepali_study.data import readers
from nepali_study.data.checks import Row, checked
from nepali_study.data.files import File, find_files
from nepali_study.data.sources import Located
from nepali_study.data.text import WORD, bare_words, letters, normalise
from nepali_study.errors import StudyError
from nepali_study.jobs import Job
from nepali_study.storage import Artifact
from nepali_study.tasks import conll

WHOLE_TEXT = ("sentiment", "topic")  # one label for a sentence; the other tasks have one for each word
TOKEN = regex.compile(rf"{WORD.pattern}|\S")
SHARES = {"test": 0.2, "dev": 0.1}  # where the source lacks the split
_SHORTEST = 20  # letters; a shorter sentence occurs anywhere by chance


def _nepsa(file: File) -> pd.DataFrame:
    """A sentence has a row for each aspect. One with both polarities has no single label, and is left out."""
    rows = pd.DataFrame(csv.reader(file.lines("")), columns=["label", "category", "aspect", "text"])
    rows = rows[rows.category == "GENERAL"].replace({"label": {"0": "positive", "1": "negative"}})
    clear = rows.groupby(rows.text.map(normalise)).label.transform("nunique") == 1
    return rows.loc[clear, ["text", "label"]].assign(id=lambda table: table.index.astype(str))


def _read(job: Job, source: Located, task: str) -> pd.DataFrame:
    options, scratch = source.options, job.cleared_scratch()
    if task in WHOLE_TEXT and "layout" not in options:
        table = readers.read_labelled(source.path, scratch=scratch, **options).to_pandas()
    else:
        files = find_files(source.path, options.get("pattern"), options.get("encoding"), scratch)
        if task not in WHOLE_TEXT:
            rows: list[dict[str, Any]] = [
                {
                    "id": where,
                    "words": words,
                    "tags": tags,
                    "heads": heads,
                    "label": "",
                    "split": readers.split_of(file),
                }
                for file in readers.without_paperwork(files)
                for where, words, tags, heads in conll.read(
                    file, task, options.get("text_column"), options.get("label_column")
                )
                if any(tags)
            ]
            list(
                checked(
                    (Row(r["id"], " ".join(r["words"])) for r in rows), source.name, options.get("encoding")
                )
            )
            return pd.DataFrame(rows)
        table = _nepsa(files[0])
    words = [TOKEN.findall(normalise(text)) or [""] for text in table.text]
    return table.assign(words=words, tags=[[label] for label in table.label], heads=[[]] * len(table))


def prepare_sentences(job: Job, source: Located, task: str, max_train: int | None) -> dict[str, Any]:
    """A given test split stays whole. Any other sentence is kept once, in its most held-out split."""
    table = _read(job, source, task)
    table["words"] = [[normalise(word).replace(" ", "") for word in words] for words in table.words]
    table["text"] = [" ".join(filter(None, words)) for words in table.words]
    # A lone file is all the data, even if its name says `test`.
    named = "split" in table and table.split.fillna("train").nunique() > 1
    table["split"] = table.split.fillna("train") if named else "train"
    given, read = set(table.split), len(table)
    held_out_first = table.sort_values(
        "split", key=lambda names: -names.map(labelled.SPLITS.index), kind="stable"
    )
    repeated = held_out_first.text.map(lambda text: b" ".join(bare_words(text))).duplicated()
    table = table[~repeated.sort_index() | (table.split == "test")].copy()
    kept = len(table)
    for name in [name for name in SHARES if name not in given]:
        labelled.carve(table, name, SHARES[name], job.run.seed)
    if set(table.split) != set(labelled.SPLITS):
        raise StudyError(f"{source.name} has too few distinct sentences for a train, a dev and a test split.")
    train = table[table.split == "train"]
    table = table.drop(train.sample(frac=1, random_state=job.run.seed).index[max_train or len(train) :])
    table.to_parquet(job.out / labelled.FILE, index=False)
    sizes = table.words.map(len).groupby(table.split)
    return {"repeats": read - kept, "sentences": sizes.size().to_dict(), "words": sizes.sum().to_dict()}


def pool(job: Job, datasets: list[Artifact]) -> dict[str, Any]:
    """A language's data sets as one, so that its corpus holds none of their held-out sentences."""
    table = pd.concat(map(labelled.load, datasets))
    table.to_parquet(job.out / labelled.FILE, index=False)
    return {"sentences": len(table)}


def count_seen(job: Job, datasets: dict[str, Artifact], corpus: Artifact) -> dict[str, Any]:
    """The test sentences that occur in the corpus.

    Only letters count, because data sets split off suffixes, and drop digits and some marks.
    """
    from ahocorasick_rs import AhoCorasick

    tests = {name: list(map(letters, labelled.load(each, "test").text)) for name, each in datasets.items()}
    wanted = sorted({text for texts in tests.values() for text in texts if len(text) >= _SHORTEST})
    finder, found = AhoCorasick(wanted), set()
    for document in corpora.documents(corpus):
        found.update(finder.find_matches_as_strings(letters(document), overlapping=True))
    return {"seen": {name: sum(text in found for text in texts) for name, texts in tests.items()}}


@cache
def _romaniser() -> Any:
    from uroman import Uroman

    return Uroman()


def transliterate(job: Job, text: Artifact, code: str) -> dict[str, Any]:
    """A data set or a corpus in Latin script. Word by word, so that every tag keeps its word."""

    @cache
    def latin(word: str) -> str:
        return "".join(_romaniser().romanize_string(word, lcode=code).split()) or word

    def line(text: str) -> str:
        return " ".join(map(latin, text.split()))

    if (text.path / labelled.FILE).exists():
        table = labelled.load(text)
        table = table.assign(
            text=table.text.map(line), words=[list(map(latin, each)) for each in table.words]
        )
        table.to_parquet(job.out / labelled.FILE, index=False)
    else:
        with (job.out / corpora.FILE).open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line(document)}\n" for document in corpora.documents(text))
    return {"distinct_words": latin.cache_info().currsize}
