"""The pretraining corpus: every source streamed through the cleaner into one file, a document a line."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from nepali_study import records
from nepali_study.data import articles as labelled
from nepali_study.data import sources
from nepali_study.data.cleaning import REASONS, Cleaners
from nepali_study.data.overlap import HeldOut
from nepali_study.errors import StudyError
from nepali_study.jobs import Job
from nepali_study.params import Data
from nepali_study.storage import Artifact

FILE = "corpus.txt"
TRAIN = "labelled train split"
_BATCH = 1_000_000  # characters


def batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        if (size := size + len(text) + 20) > _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def documents(corpus: Artifact) -> Iterator[str]:
    with (corpus.path / FILE).open(encoding="utf-8", newline="\n", buffering=1 << 20) as file:
        yield from (line[:-1] for line in file)


def prepare_corpus(
    job: Job, corpora: list[sources.Located], articles: Artifact, data: Data, keep_repeats: bool = False
) -> dict[str, Any]:
    from nepali_study.data.readers import stream_corpus

    scratch = job.cleared_scratch()
    streams: list[tuple[str, Iterable[str]]] = []
    if data.pretrain_on_train:
        streams.append((TRAIN, labelled.load(articles, "train").text))
    for source in corpora:
        options = {key: value for key, value in source.options.items() if key != "label_column"}
        streams.append(
            (source.name, sources.verified(source, stream_corpus(source.path, scratch=scratch, **options)))
        )
    held_out = HeldOut(labelled.load(articles, "dev", "test").text, data.max_overlap)
    seen: set[int] = set()
    counts: dict[str, Counter[str]] = {}
    workers = Cleaners(records.cores(), held_out, data.script, data.min_script_share)
    with (job.out / FILE).open("wb", buffering=1 << 20) as file, workers:
        for name, texts in streams:
            count = counts.setdefault(name, Counter(dict.fromkeys(["read", *REASONS, "kept", "words"], 0)))
            for batch in workers.clean(batches(texts)):
                count["read"] += len(batch)
                for dropped, line, fingerprint in batch:
                    outcome = dropped or ("repeat" if fingerprint in seen and not keep_repeats else "kept")
                    count[outcome] += 1
                    if outcome == "kept":
                        seen.add(fingerprint)
                        count["words"] += line.count(b" ") + 1
                        file.write(line)
            if count["not in the script"] and not (count["kept"] or count["repeat"]):
                raise StudyError(f"{name} has no usable text in the {data.script} script. Check data.script.")
    if not seen:
        raise StudyError("No text is left to pretrain on: every document is empty or overlaps held-out text.")
    return {"sources": counts, "words": sum(count["words"] for count in counts.values())}
