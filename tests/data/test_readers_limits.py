"""Archives stay in their folder, and oversized input is refused in little memory."""

import gzip
import io
import subprocess
import sys
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nepali_study.data import files
from nepali_study.data.readers import read_corpus
from nepali_study.errors import StudyError

# Reads each file with 250 MB more than the imports took.
CAPPED = """
import resource, sys, psutil
from nepali_study.data.readers import StudyError, read_corpus
read_corpus(sys.argv[1])
cap = psutil.Process().memory_info().data + 250_000_000
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
for path in sys.argv[2:]:
    try:
        print(len(read_corpus(path)))
    except StudyError as error:
        print(error)
"""


def tar(path, *members):
    with tarfile.open(path, "w") as archive:
        for name, kind, target in members:
            member = tarfile.TarInfo(name)
            member.type, member.linkname, member.size = kind, target, 0 if target else 2
            archive.addfile(member, io.BytesIO(b"in"))
    return path


@pytest.mark.parametrize("kind", ["tar", "zip"])
@pytest.mark.parametrize("name", ["../../../out.txt", "..\\..\\..\\out.txt", "{}/out.txt"])
def test_a_member_cannot_name_a_place_outside(tmp_path, kind, name):
    path, name = tmp_path / f"a.{kind}", name.format(tmp_path)
    if kind == "tar":
        tar(path, (name, tarfile.REGTYPE, ""))
    else:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(name, "in")
    with pytest.raises(StudyError, match="outside its folder"):
        read_corpus(path, scratch=tmp_path / "scratch")
    assert {entry.name for entry in tmp_path.rglob("*")} == {path.name, "scratch"}


def test_links_lead_nowhere(tmp_path):
    (outside := tmp_path / "outside.txt").write_text("out")
    path = tar(
        tmp_path / "a.tar",
        ("up", tarfile.SYMTYPE, str(tmp_path)),
        ("again", tarfile.LNKTYPE, "up"),
        ("peek.txt", tarfile.SYMTYPE, str(outside)),
        ("up/outside.txt", tarfile.REGTYPE, ""),
        ("copy.txt", tarfile.LNKTYPE, "up/outside.txt"),
    )
    assert read_corpus(path, scratch=tmp_path / "scratch")["text"] == ["in", "in"]
    with pytest.raises(StudyError, match="link to an absolute path"):
        read_corpus(tar(path, ("a.txt", tarfile.LNKTYPE, str(outside))), scratch=tmp_path / "scratch")
    assert outside.read_text() == "out"


def test_too_many_members(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_MEMBERS", 2)
    with pytest.raises(StudyError, match="over 2 files"):
        read_corpus(tar(tmp_path / "a.tar", *((name, tarfile.REGTYPE, "") for name in "abc")))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_limits_under_a_memory_cap(tmp_path):
    block = b"a" * 1_000_000
    gigabyte = gzip.compress(block) * 1000
    header = tarfile.TarInfo("name")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 10**9
    (tmp_path / "a.txt.gz").write_bytes(gigabyte)
    (tmp_path / "a.tar.gz").write_bytes(gzip.compress(header.tobuf(tarfile.GNU_FORMAT)) + gigabyte)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", block * 60)
    (tmp_path / "a.xlsx").write_bytes((tmp_path / "a.zip").read_bytes())
    repeated = pa.table({"text": pa.DictionaryArray.from_arrays([0] * 1000, [block.decode()])})
    pq.write_table(repeated, tmp_path / "a.parquet", store_schema=False, compression="zstd")
    pq.write_table(pa.table({"text": ["a"]}), tmp_path / "small.parquet")
    (tmp_path / "cell.csv.gz").write_bytes(gzip.compress(b'text\n"' + (b"a" * 999 + b"\n") * 11_000))
    for name in ("line.txt", "line.jsonl"):
        with (tmp_path / name).open("wb") as stream:
            stream.write(block)
            stream.truncate(10**9)  # sparse

    expected = dict.fromkeys(["a.txt.gz", "a.tar.gz", "a.zip", "a.xlsx", "a.parquet"], "over 100 times")
    expected |= dict.fromkeys(["line.txt", "line.jsonl"], "line 1: over the limit of 10,000,000")
    expected["cell.csv.gz"] = "larger than field limit"
    command = [sys.executable, "-c", CAPPED, "small.parquet", *expected]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    for (name, cause), message in zip(expected.items(), done.stdout.splitlines(), strict=True):
        assert message.startswith(name) and cause in message
