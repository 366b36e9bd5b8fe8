"""Tagged files as people save them."""

import csv

import openpyxl
import pytest

from nepali_study.data import articles, sources
from nepali_study.data.files import File
from nepali_study.errors import StudyError
from nepali_study.params import Source
from nepali_study.tasks import conll
from nepali_study.tasks.sentences import count_seen, prepare_sentences, transliterate

ENTITIES = "राम B-PER\nथापा I-PER\nआए O\n\nपोखरा B-LOC\n"
TREE = (
    "# text = vámonos ya\n1-2\tvámonos\t_\t_\t_\t_\t_\t_\t_\t_\n1\tvamos\t_\tVERB\t_\t_\t0\troot\t_\t_\n"
    "2\tnos\t_\tPRON\t_\t_\t1\tobj:refl\t_\t_\n2.1\tx\t_\t_\t_\t_\t_\t_\t_\t_\n3\t_\t_\t_\t_\t_\t1\tdep\t_\t_\n"
)


def read(tmp_path, content, task, name="data.txt", encoding="utf-8"):
    (tmp_path / name).write_bytes(content.encode(encoding))
    return [sentence[1:] for sentence in conll.read(File(tmp_path / name, name), task)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "change",
    [
        str,
        str.lower,
        lambda text: "Token Tag\n" + text,
        lambda text: text.replace(" ", "\t").replace("\n", "\r\n"),
        lambda text: text.replace(" ", " NN  I-NP ").replace("\n", " \n"),
        lambda text: "-DOCSTART- -X- O O\n\n\n# sent_id = 1\n" + text.replace("\n\n", "\n \t\n\n").rstrip(),
    ],
)
def test_columns(tmp_path, change, encoding):
    assert read(tmp_path, change(ENTITIES), "ner", encoding=encoding) == [
        (["राम", "थापा", "आए"], ["B-PER", "I-PER", "O"], []),
        (["पोखरा"], ["B-LOC"], []),
    ]


@pytest.mark.parametrize("task", ["ner", "pos"])
@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt", "a.xlsx"])
@pytest.mark.parametrize("mark", ",;\t")
@pytest.mark.parametrize(
    "rows",
    [
        [["word", "tag"], ["राम", "B-PER"], [",", "O"], ["", ""], [12, "O"]],
        [
            ["My tags"],
            [],
            ["TAG", "Token", "note"],
            ["B-PER", " राम", "x"],
            ["O", ",", ""],
            [],
            [],
            ["O", 12, ""],
        ],
        [["Sentence #", "Word", "Label"], ["s1", "राम", "B-PER"], ["", ",", "O"], ["s2", 12, "O"]],
        [["sent_id", "form", "tag"], [0, "राम", "B-PER"], [0, ",", "O"], [1, 12, "O"]],
    ],
)
def test_tables(tmp_path, rows, mark, name, task):
    if name == "a.xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(tmp_path / name)
    else:
        with (tmp_path / name).open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=mark, quoting=csv.QUOTE_ALL).writerows(rows)
    found = [sentence[1:3] for sentence in conll.read(File(tmp_path / name, name), task)]
    assert found == [(["राम", ","], ["B-PER", "O"]), (["12"], ["O"])]


def test_a_table_with_both_kinds_of_tag_gives_each_task_its_own(tmp_path):
    assert read(tmp_path, "word,ner,pos\nराम,B-PER,NOUN\n", "pos", "a.csv")[0][1] == ["NOUN"]
    assert read(tmp_path, "word,ner,pos\nराम,B-PER,NOUN\n", "ner", "a.csv")[0][1] == ["B-PER"]
    with pytest.raises(StudyError, match="add a header"):
        read(tmp_path, "राम,B-PER\n", "ner", "a.csv")


def test_a_hash_sign_can_be_a_word(tmp_path):
    assert read(tmp_path, "#नेपाल B-LOC\n\n# O\nर O\n", "ner") == [
        (["#नेपाल"], ["B-LOC"], []),
        (["#", "र"], ["O", "O"], []),
    ]


@pytest.mark.parametrize("name", ["a.conllu", "A.CONLLU", "a.txt"])
def test_treebanks(tmp_path, name):
    words = ["vamos", "nos", "_"]
    assert read(tmp_path, TREE, "pos", name) == [(words, ["VERB", "PRON", ""], [])]
    assert read(tmp_path, TREE, "parsing", name) == [(words, ["root", "obj", "dep"], [0, 1, 1])]


def test_inline_tags(tmp_path):
    assert read(tmp_path, "\ufeffघर<NN>को<PKO> द छाना<NN> अन्त\n\ufeffहो<VBX>\n", "pos") == [
        (["घर", "को", "द", "छाना", "अन्त"], ["NN", "PKO", "", "NN", ""], []),
        (["हो"], ["VBX"], []),
    ]


@pytest.mark.parametrize(
    ("content", "task", "message"),
    [
        (ENTITIES + "धरान\n", "ner", "line 6: expected a word"),
        (ENTITIES.replace("B-LOC", "LOC"), "ner", "line 5: .* O or B-PER"),
        (ENTITIES, "parsing", "line 1: CoNLL-U has ten columns"),
        (TREE, "ner", "no column for entities"),
        (TREE + TREE, "pos", "not numbered"),
        (TREE.replace("0\troot", "2\troot"), "parsing", "do not form a tree"),
        (TREE.replace("1\tdep", "_\tdep"), "parsing", "heads are missing"),
        (TREE.replace("1\tdep", "x\tdep"), "parsing", "line 1"),
        (
            "".join(f"{n}\ta\t_\tX\t_\t_\t{n - 1}\tdep\t_\t_\n" for n in range(1, 252)),
            "parsing",
            "limit is 250",
        ),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, content, task, message):
    with pytest.raises(StudyError, match=message):
        read(tmp_path, content, task)


def prepared(run_job, path, task="ner"):
    return run_job(
        prepare_sentences, source=sources.dataset(Source(path=str(path))), task=task, max_train=None
    )


def test_a_given_test_split_stays_whole_and_leaves_training(tmp_path, run_job):
    (tmp_path / "train.txt").write_text("".join(f"क{n} O\n\n" for n in range(30)), encoding="utf-8")
    (tmp_path / "Test.txt").write_text("क1 O\n\nक1 O\n\n\u200b O\n", encoding="utf-8")
    results, made = prepared(run_job, tmp_path)
    assert results["sentences"] == {"train": 26, "dev": 3, "test": 3}
    assert "क1" not in set(articles.load(made, "train", "dev").text)


def test_an_empty_file_is_refused(tmp_path, run_job):
    (tmp_path / "a.txt").write_text("\n")
    with pytest.raises(StudyError, match="holds no text"):
        prepared(run_job, tmp_path / "a.txt")


def test_transliteration_keeps_every_word_with_its_tag(run_job):
    _, own = prepared(run_job, "demo-entities")
    before, after = (articles.load(each) for each in (own, run_job(transliterate, text=own, code="nep")[1]))
    assert after.text.str.isascii().all() and "pokharaa" in " ".join(after.text)
    assert list(map(len, after.words)) == list(map(len, before.tags)) and list(after.split) == list(
        before.split
    )


def test_a_test_sentence_is_found_in_the_corpus_with_other_spaces_marks_and_digits(tmp_path, run_job):
    from nepali_study.storage import Artifact

    _, made = prepared(run_job, "demo-entities")
    longest = max(articles.load(made, "test").text, key=len)
    (tmp_path / "corpus.txt").write_text(f"अघि १२ {longest.replace(' ले', 'ँले १२')} पछि\n", encoding="utf-8")
    assert run_job(count_seen, datasets={"a": made}, corpus=Artifact("c", tmp_path, "1"))[0] == {
        "seen": {"a": 1}
    }
