"""Downloads, from a server on this machine."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from nepali_study.data import sources
from nepali_study.errors import StudyError
from nepali_study.params import Source

CONTENT = "नेपाल\n".encode()
DIGEST = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def server(tmp_path, monkeypatch):
    (tmp_path / "news.txt").write_bytes(CONTENT)
    monkeypatch.setenv("NEPALI_STUDY_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_file_is_downloaded_once_and_then_serves_offline(server, tmp_path, monkeypatch):
    monkeypatch.setitem(
        sources.CATALOGUE, "news", {"file": "a/b.txt", "url": f"{server}/news.txt", "sha256": DIGEST}
    )
    assert sources.dataset(Source(path="news")).path == tmp_path / "data/a/b.txt"
    (tmp_path / "news.txt").unlink()
    assert sources.dataset(Source(path="news")).path.read_bytes() == CONTENT
    (tmp_path / "data/a/b.txt").write_bytes(b"altered")
    with pytest.raises(StudyError, match="pinned SHA-256"):
        sources.dataset(Source(path="news"))


@pytest.mark.parametrize(("name", "digest"), [("missing.txt", None), ("news.txt", "0" * 64)])
def test_a_failure_names_the_url_and_the_path_and_keeps_nothing(server, tmp_path, name, digest):
    with pytest.raises(StudyError) as failure:
        sources.dataset(Source(path=f"{server}/{name}", sha256=digest))
    assert f"{server}/{name}" in str(failure.value) and str(tmp_path / "data") in str(failure.value)
    assert not [path for path in (tmp_path / "data").rglob("*") if path.is_file()]


def test_an_archive_is_pinned_by_its_documents(tmp_path):
    source = sources.Located("business-news", tmp_path, hashlib.sha256("क".encode()).hexdigest(), pinned=True)
    assert list(sources.verified(source, ["क"])) == ["क"]
    with pytest.raises(StudyError, match="pinned documents"):
        list(sources.verified(source, ["क", "ख"]))
