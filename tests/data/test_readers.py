"""The readers give the same rows for every way of saving them. The Nepali here is model-written."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import shutil
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from datasets import ClassLabel, Dataset, DatasetDict
from hypothesis import given, settings
from hypothesis import strategies as st

from nepali_study.data import readers
from nepali_study.data.readers import is_hub_id, read_corpus, read_labelled
from nepali_study.errors import StudyError

TEXTS = ["नेपालले जित्यो, सबै खुसी।", '"सुन" महँगो; चाँदी सस्तो', "पहिलो हरफ\nदोस्रो हरफ", "NA"]
LABELS = ["Sports", "Business", "Sports", "Business"]
ROWS = [["text", "label"], *map(list, zip(TEXTS, LABELS, strict=True))]
FRAME = pd.DataFrame({"text": TEXTS, "label": LABELS})
LINES = FRAME.to_json(orient="records", lines=True)


def delimited(rows, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


def workbook(*sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root / next(iter(files)) if len(files) == 1 else root


CSV = delimited(ROWS)
MESSY = [["Text"], [], [" TEXT ", "Label"], *ROWS[1:3], ["", ""], [TEXTS[2], " sports "], ROWS[4], []]
SAVED = {
    "clean.csv": CSV,
    "mark.csv": CSV.encode("utf-8-sig"),
    "unicode.txt": delimited(ROWS, delimiter="\t").encode("utf-16"),
    "semicolons.csv": "sep=;\n" + delimited(ROWS, delimiter=";"),
    "spaced.csv": delimited(ROWS, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "indexed.CSV": FRAME.to_csv(),
    "messy.csv": delimited(MESSY),
    "messy.xlsx": workbook([["Notes"]], MESSY),
    "a.csv.gz": gzip.compress(CSV.encode()),
    "a.csv.bz2": bz2.compress(CSV.encode()),
    "a.jsonl.xz": lzma.compress(LINES.encode()),
    "a.jsonl.zst": pa.compress(LINES.encode(), "zstd", asbytes=True),
    "lines.json": LINES,
    "array.json": FRAME.to_json(orient="records"),
    "array.jsonl": FRAME.to_json(orient="records", indent=1),
    "columns.json": json.dumps(FRAME.to_dict("list")),
    "a.parquet": FRAME.to_parquet(),
    "a.parquet.gz": gzip.compress(FRAME.to_parquet()),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, name):
    path = write(tmp_path, {name: SAVED[name]})
    ids = [f"{name}:{n}" for n in (1, 2, 3, 4)]
    assert read_labelled(path).to_dict() == {"id": ids, "text": TEXTS, "label": LABELS}
    assert read_corpus(path, text_column="text").to_dict() == {"text": TEXTS}


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    texts=st.lists(
        st.text("कि्\u200d\u2028 ,;|\t\n\"'\\N0", max_size=12).map("{}ने".format), min_size=2, max_size=6
    ),
    mark=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_whatever_csv_writes_is_read_back(tmp_path_factory, texts, mark, encoding):
    rows = [["label", "text"], *([n % 2, text] for n, text in enumerate(texts))]
    path = write(tmp_path_factory.mktemp("csv"), {"a.csv": delimited(rows, delimiter=mark).encode(encoding)})
    assert read_labelled(path)["text"] == texts


def test_a_quote_in_plain_tsv_is_a_character(tmp_path):
    path = write(tmp_path, {"a.tsv": 'text\tlabel\n"Go, he said\ta\n"No" I said\tb\n'})
    assert read_labelled(path)["text"] == ['"Go, he said', '"No" I said']


def test_a_label_is_not_taken_for_the_header(tmp_path):
    path = write(tmp_path, {"a.csv": ",text,kind\n0,one,review\n1,two,news\n"})
    assert read_corpus(path)["text"] == ["one", "two"]


def test_numeric_labels_are_names(tmp_path):
    path = write(tmp_path, {"a.csv": "text,label\na,1\nb,1.0\nc,1.00E+00\nd,0E+00\ne,1.5\nf,=1+1\ng,NA\n"})
    assert read_labelled(path)["label"] == ["1", "1", "1", "0", "1.5", "=1+1", "NA"]


def test_a_text_file_is_raw_lines(tmp_path):
    path = write(tmp_path, {"a.txt": "\ufeffएक \r\n\r\n \r\nदुई\u2028\u0958\rतीन"})
    assert read_corpus(path)["text"] == ["एक ", "दुई\u2028\u0958", "तीन"]


def test_a_folder_is_a_document_per_file_unless_it_is_long(tmp_path, monkeypatch):
    monkeypatch.setattr(readers, "MAX_DOCUMENT", 12)
    files = {"b/1.txt": "एक\r\nदुई", "B.txt": "first", "c.txt": "long line\nand more", "README.txt": "no"}
    write(tmp_path, files | {".ipynb_checkpoints/1.txt": "no", "logo.png": b"\x89PNG\0"})
    assert read_corpus(tmp_path)["text"] == ["first", "एक\r\nदुई", "long line", "and more"]
    assert read_corpus(tmp_path, pattern="b/**")["text"] == ["एक", "दुई"]


def test_nested_json(tmp_path):
    news = [
        {"body": "एक", "tag": "a"},
        {"body": None, "tag": "b"},
        {"tag": "a"},
        {"body": "\ud83d क", "tag": "b"},
    ]
    write(tmp_path, {"1.json": json.dumps({"news": news}, indent=1), "2.json": '{"news": []}'})
    assert read_corpus(tmp_path, text_column="news.body")["text"] == ["एक", "", "", "\ufffd क"]
    assert read_labelled(tmp_path, text_column="news.body", label_column="news.tag")["label"] == list("abab")
    with pytest.raises(StudyError, match=r"1\.json, record 1: no column 'news\.bdy'"):
        read_corpus(tmp_path, text_column="news.bdy")


@pytest.mark.parametrize("packing", [None, "zip", "gztar", "xztar"])
def test_class_folders(tmp_path, packing):
    files = {
        "train/खेल/1.txt": "एक\nदुई",
        "train/Test/1.txt": "",
        "test/खेल/2": "तीन",
        "valid/Test/3.txt": "चार",
    }
    clutter = ["raw/खेल/1.txt", "train/.DS_Store", "__MACOSX/train/a/1.txt", "test/खेल/Thumbs.db", "README.md"]
    write(tmp_path / "in" / "news", files | dict.fromkeys(clutter, "no"))
    path = shutil.make_archive(tmp_path / "news", packing, tmp_path / "in") if packing else tmp_path / "in"
    assert [tuple(row.values()) for row in read_labelled(path)] == [
        ("खेल/2", "तीन", "खेल", "test"),
        ("Test/1.txt", "", "Test", "train"),
        ("खेल/1.txt", "एक\nदुई", "खेल", "train"),
        ("Test/3.txt", "चार", "Test", "dev"),
    ]


def test_classes_may_be_named_like_splits(tmp_path):
    data = read_labelled(write(tmp_path, {"Test/1.txt": "a", "Training/1.txt": "b"}))
    assert data.to_dict() == {
        "id": ["Test/1.txt", "Training/1.txt"],
        "text": ["a", "b"],
        "label": ["Test", "Training"],
    }


def test_zip_names_without_the_utf8_flag(tmp_path):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("XXXXXXXXX/1.txt", "एक")
        archive.writestr("b/1.txt", "दुई")
    path = write(tmp_path, {"a.zip": out.getvalue().replace(b"X" * 9, "खेल".encode())})
    assert read_labelled(path)["label"] == ["b", "खेल"]


def test_splits_from_file_names_and_from_a_column(tmp_path):
    folder = write(tmp_path / "a", {"news_train.csv": CSV, "validation.jsonl": LINES, "labels.txt": "Sports"})
    assert read_labelled(folder)["split"] == ["train"] * 4 + ["dev"] * 4
    assert "split" not in read_labelled(folder / "news_train.csv").column_names
    path = write(tmp_path, {"b.csv": "text,label,Split\na,x,Train\nb,y, valid\nc,x,test\n"})
    assert read_labelled(path)["split"] == ["train", "dev", "test"]


def test_a_few_bad_bytes_leave_the_rest_as_utf8(tmp_path):
    path = write(tmp_path, {"a.txt": "नेपाल".encode() + b"\xe0\xa4" + " सरकार".encode()})
    assert read_corpus(path)["text"] == ["नेपाल\ufffd सरकार"]


def test_a_legacy_code_page_is_named_not_guessed(tmp_path):
    path = write(tmp_path, {"a.txt": "Mu ngi fi\nWaaw\nDafa bëgg ceeb".encode("cp1252")})
    with pytest.raises(StudyError, match=r"a\.txt, line 3.*set encoding"):
        read_corpus(path)
    assert read_corpus(path, encoding="cp1252")["text"][2] == "Dafa bëgg ceeb"
    assert read_corpus(path, encoding="utf-8")["text"][2] == "Dafa b\ufffdgg ceeb"


@pytest.mark.parametrize(
    "text",
    [
        "Really?? He said [sic] and/or left; it's f(x)",
        "Ñu dem ca marse ba, ndax?",
        "Il-Ħamis ta' qabel m'hemmx",
    ],
)
def test_latin_script_is_not_taken_for_damage(tmp_path, text):
    assert read_corpus(write(tmp_path, {"a.txt": text}))["text"] == [text]


REFUSED = [
    ({"a.csv": CSV.encode("ascii", "replace")}, "a.csv, row 2.*question marks"),
    ({"a.csv": "text,label\ng]kfn ;/sf/,a\nsf7df8f}+df cfh kfgL k¥of] .,b"}, "a.csv, row 2.*Preeti"),
    ({"a.csv": CSV.encode().decode("latin-1")}, "a.csv, row 2.*Windows-1252"),
    ({"a.csv": "text,label\na,???\nb,????"}, "row 2: the label is question marks"),
    ({"a.csv": "text,genre\na,b"}, "a.csv, row 1: no label column among 'text', 'genre'. Set label_column"),
    ({"a.csv": "text,label\na,x\nb,X "}, "single class"),
    ({"x/1.txt": "a", "x/2.txt": "b"}, "single class"),
    ({"a.csv": "text,label\n" + "".join(f"a,{n}\n" for n in range(20))}, "look like ids"),
    ({"a.csv": "text,label\na,x\n\nb,\n"}, "a.csv, row 4: the label is empty"),
    ({"a.csv": "text,label\na,x\nb, c,y"}, "a.csv, row 3: 3 cells"),
    ({"a.csv": 'text,label\na,x\n"b,y\nc,x'}, "a.csv, after row 2.*quotes"),
    ({"a.csv": "text,Text,label\na,b,c"}, "two columns"),
    ({"a.csv": "text,label,split\na,x,later"}, "row 2: the split is 'later'"),
    ({"a.csv": "text,label\n"}, "holds no text"),
    ({"train.csv": CSV, "more.csv": CSV}, "more.csv, row 2 is in no split"),
    ({"x/1.txt": "a", "y/1.txt": "b", "loose.txt": "c"}, "loose.txt is in no class folder"),
    ({"x/1.txt": "a", "y/1.txt": "b", "a.csv": CSV}, "Set pattern"),
    ({"a.jsonl": LINES + '{"text": '}, "a.jsonl, line 5: not valid JSON"),
    ({"a.json": '[{"text": "a", "label": ["x", "y"]}]'}, "record 1: 2 values of label"),
    ({"a.json": "[" * 100_000}, "a.json cannot be read"),
    ({"a.xlsx": workbook(ROWS, ROWS)}, "sheets Sheet1, Sheet2"),
    ({"a.xls": b"old"}, "a.xls is not a format"),
    ({"a.csv.gz": SAVED["a.csv.gz"][:-9]}, "a.csv.gz cannot be read"),
    *(({name: "damaged"}, f"{name} cannot be read") for name in ("a.xlsx", "a.parquet", "a.zip", "a.tgz")),
]


@pytest.mark.parametrize(("files", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_refusals_name_the_place_and_cause(tmp_path, files, message):
    with pytest.raises(StudyError, match=message):
        read_labelled(write(tmp_path, files))


def test_a_changed_file_is_read_again_and_scratch_stays_small(tmp_path):
    scratch, seen = tmp_path / "scratch", []
    for text in ("one", "two", "two"):
        os.utime(path := write(tmp_path, {"a.txt": text}), (0, 0))
        data = read_corpus(path, scratch=scratch)
        seen += data.map(lambda row: {"text": row["text"].upper()})["text"]
    assert seen == ["ONE", "TWO", "TWO"]
    assert data.cache_files[0]["filename"].startswith(str(scratch))
    assert sorted(entry.name.split("-")[0] for entry in scratch.iterdir()) == ["cache"] * 2 + ["corpus"] * 2


def test_a_mistyped_path_never_reaches_the_hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(readers, "load_dataset", lambda *_, **__: pytest.fail("the hub was called"))
    (tmp_path / "data").mkdir()
    assert is_hub_id("owner/news-v1.0")
    for path in ("data/newz", "dta/news.csv", "dta/news.tar.gz", "./a/b", "a/b/c", "news"):
        with pytest.raises(StudyError, match="was not found"):
            read_corpus(path)


def test_hub_data_sets(tmp_path, monkeypatch):
    def part(labels):
        data = Dataset.from_dict({"sentence": ["एक", "दुई"], "label": labels})
        return data.cast_column("label", ClassLabel(names=["bad", "good"]))

    def load(path, config, *, split, revision):
        assert (path, config, revision) == ("owner/name", "ne", "abc")
        return splits[split] if split else splits

    splits = DatasetDict(train=part([1, 0]), validation=part([0, 0]), test=part([-1, -1]))
    monkeypatch.setattr(readers, "load_dataset", load)
    data = read_labelled("owner/name", config="ne", revision="abc")
    assert data["label"] == ["good", "bad", "bad", "bad"]
    assert data["split"] == ["train", "train", "dev", "dev"]
    assert read_corpus("owner/name", config="ne", revision="abc")["text"] == ["एक", "दुई"]
    with pytest.raises(StudyError, match="did not load from the hub"):
        read_corpus("owner/name", config="ne", revision="abc", split="other")
    splits["train"].to_parquet(tmp_path / "a.parquet")
    assert read_labelled(tmp_path / "a.parquet")["label"] == ["good", "bad"]
