import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from urllib.parse import unquote

import pytest

import sumparts
from sumparts.formats import rating_sets
from sumparts.formats.rating_sets import RATING_SETS, read_rating_set

RAMISCH = "header\n{0}\t{0}\tx\tx\tx\t15\t5.0\t0\t2.5\t0\t4.0\t0\tx\n"
INVENTED = {
    "MeanAndDeviations.clean.txt": "#\nbus-n stop-n\t5 0 4 0 4 0 20\ncash-n cow-n\t4 0 0 0 1 0 0",
    "en.unfiltered.csv": RAMISCH.format("red_wine"),
    "fr.unfiltered.csv": RAMISCH.format("année_scolaire"),
    "nonComp-judgments.csv": "couch potato,1,1,1,0\r\nbus stop,0,0,0,0\r\n",
}


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A server on loopback with invented files at the published addresses."""
    for name, known in RATING_SETS.items():
        files = []
        for original in known.files:
            content = INVENTED[original.name].encode()
            path = tmp_path / "site" / unquote(original.folder) / original.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            files.append(replace(original, sha256=hashlib.sha256(content).hexdigest()))
        monkeypatch.setitem(rating_sets.RATING_SETS, name, replace(known, files=tuple(files)))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("SUMPARTS_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("SUMPARTS_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield tmp_path / "site"
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "last", "size"),
    [
        ("reddy", ("cash cow", 0.2, 0.0, 0.8), 2),
        ("Reddy++", ("red wine", 0.8, 1.0, 0.5), 3),
        ("ramisch-fr", ("année scolaire", 0.8, 1.0, 0.5), 1),
        ("farahmand", ("bus stop", 1.0, None, None), 2),
    ],
)
def test_a_set_is_downloaded_once_or_found_in_a_folder(mirror, name, last, size):
    table = read_rating_set(name)
    assert (table.row(-1), len(table)) == (last, size)
    assert read_rating_set(name, mirror).equals(table)
    mirror.rename(mirror.with_name("gone"))
    assert read_rating_set(name).equals(table)


def test_evaluate_takes_a_name(mirror):
    assert sumparts.evaluate("farahmand")["spearman"][0] == 1


def test_a_changed_file_is_refused_and_not_kept(mirror, tmp_path):
    next(mirror.rglob("nonComp*")).write_text("bus stop,1,1,1,1\n")
    for folder in (None, mirror):
        with pytest.raises(sumparts.DataError, match="not the published file"):
            read_rating_set("farahmand", folder)
    assert not list((tmp_path / "cache").rglob("*.csv"))


def test_a_damaged_cache_is_mended(mirror, tmp_path):
    table = read_rating_set("farahmand")
    next((tmp_path / "cache").rglob("*.csv")).write_text("couch")
    assert read_rating_set("farahmand").equals(table)


def test_a_failed_download_names_the_remedy(mirror):
    next(mirror.rglob("nonComp*")).unlink()
    with pytest.raises(sumparts.DataError, match=r"cannot download.*--data"):
        read_rating_set("farahmand")
