import gzip
import io
import json
import re
import shlex
import shutil
import socket
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import httpx2
import openpyxl
import polars as pl
import pytest
from fastapi.testclient import TestClient

from sumparts.annotation.projects import projects
from sumparts.cli.scoring import score
from sumparts.formats.database import Database
from sumparts.web.access import Access
from sumparts.web.app import create_app
from sumparts.web.limits import MOST_BYTES
from sumparts.web.workbench import Workbench


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def csv(response):
    return pl.read_csv(io.BytesIO(response.raise_for_status().content), infer_schema=False)


def test_the_api_gives_what_the_library_gives(server, toy_model):
    phrase, text = "Couch potatoes", "😀 He is a couch potato."
    scored = server.api.get("score", params={"phrase": phrase}).json()
    assert scored == asdict(toy_model.score(phrase))
    assert server.api.post("score", json={"phrases": [phrase]}).json() == [scored]
    explained = server.api.get("explain", params={"phrase": phrase}).json()
    assert explained == asdict(toy_model.explain(phrase))
    found = server.api.post("scan", json={"text": text}).json()
    assert found == toy_model.scan(text).drop("file").to_dicts()
    assert [text[one["start"] : one["end"]] for one in found] == ["couch potato"]


def test_requests_scored_together_get_their_own_answers(server, toy_model):
    phrases = [f"{a} {b}" for a in ("bus", "red", "zzqq", "") for b in ("stop", "tape", "=1")] * 3

    def ask(phrase):
        with server.connect() as api:
            return api.get("score", params={"phrase": phrase}).json()

    with ThreadPoolExecutor(12) as pool:
        answers = list(pool.map(ask, phrases))
    # Batches form by chance, and the last digit of a matrix product may depend on their size.
    fields = ["phrase", "head", "reason", "score"]
    for answer, row in zip(answers, toy_model.score_many(phrases)[fields].rows(), strict=True):
        assert [answer[name] for name in fields] == pytest.approx(row, abs=1e-3)


@pytest.mark.parametrize("name", ["equals-cells.csv", "title-and-formula.xlsx", "utf16.tsv"])
def test_an_upload_is_scored_as_by_the_command(server, inputs, toy_model, name, capfdbinary):
    path = inputs / "phrases" / name
    answer = server.api.post("score/file", params={"file": name}, content=path.read_bytes())
    score(file=str(path), model=toy_model.store.folder.path, form="csv")
    assert answer.content.decode("utf-8-sig") == capfdbinary.readouterr().out.decode()
    assert "sumparts-" not in answer.headers["Sumparts-Notes"]


def workbook(far_cell="A2", padding=0):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active[far_cell] = "red tape"
    book.save(file)
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("padding", bytes(padding))
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        (b"", 400, "my list.csv: no phrases"),
        (b"a b\n\xff\n", 400, "my list.csv, line 2: not valid utf-8"),
        (b"a b\n" * 500_000, 413, "more than 200,000 rows"),
        (gzip.compress(b"a" * 60_000_000, 1), 413, "more than 50 MB unpacked"),
        (gzip.compress(workbook(padding=51_000_000)), 413, "more than 50 MB unpacked"),
        (workbook("XFD1048576"), 400, "my list.csv, 1,048,576 rows by 16,384 columns"),
    ],
    ids=["empty", "encoding", "rows", "compressed", "packed twice", "sparse"],
)
def test_a_bad_upload_is_refused_by_its_own_name(server, content, status, message):
    answer = server.api.post("score/file", params={"file": "my list.csv"}, content=content)
    assert answer.status_code == status
    assert message in answer.json()["detail"]


def test_a_large_request_is_refused_before_it_is_sent(server):
    address = server.api.base_url
    with socket.create_connection((address.host, address.port)) as connection:
        head = f"POST /api/scan HTTP/1.1\r\nHost: localhost\r\nContent-Length: {MOST_BYTES + 1}\r\n"
        connection.sendall(f"{head}Connection: close\r\n\r\n".encode())
        answer = connection.makefile().read()
    assert answer.startswith("HTTP/1.1 413")
    assert "may hold 10 MB" in answer


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("score", {"phrases": ["a" * 201]}, "phrases.0: String should have at most 200"),
        ("score", {"phrases": ["a"] * 10_001}, "phrases: List should have at most 10000"),
        ("score", {"phrases": ["a"], "lang": "xx"}, "this server has no model for xx"),
        ("scan", {"text": "\ud800"}, "text: Input should be a valid string"),
        ("projects", {"name": " ", "annotators": ["x"]}, "name: String should have at least 1"),
    ],
)
def test_bad_input_gets_one_line(server, path, body, message):
    headers = {"Content-Type": "application/json"}
    answer = server.api.post(path, content=json.dumps(body), headers=headers)
    assert answer.is_client_error
    assert answer.json()["detail"].startswith(message)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test"},
        {"Host": "localhost.other.test"},
        {"Host": "other.test", "Origin": "http://other.test"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_can_neither_read_nor_write(server, headers):
    assert server.api.get("projects", headers=headers).status_code == 403
    assert server.api.post("scan", json={"text": "a"}, headers=headers).status_code == 403


def test_off_loopback_every_route_needs_the_right_link(tmp_path, toy_model):
    access = Access.of("0.0.0.0", ["lab.test"])
    app = create_app(Workbench(toy_model.store.folder.path, tmp_path / "p.sqlite"), access)
    client, moderator = TestClient(app, "http://lab.test"), bearer(access.moderator_secret)
    plan = {"name": "pilot", "annotators": ["x", "y"], "size": 3}
    client.post("/api/projects", json=plan, headers=moderator).raise_for_status()
    members = client.get("/api/projects/1", headers=moderator).json()["annotators"]
    first, second = (bearer(member["secret"]) for member in members)

    routes = [(m, p) for p, methods in app.openapi()["paths"].items() for m in methods]
    assert len(routes) > 20
    for method, path in routes:
        url = path.format(project=1, item=1, annotator=1, table="labels")
        assert client.request(method, url).status_code == 401
        assert client.request(method, url, headers=bearer("wrong")).status_code == 401
        if not path.startswith(("/api/labelling", "/api/session")):
            assert client.request(method, url, headers=first).status_code == 403

    client.put("/api/labelling/1", json={"label": 2}, headers=first).raise_for_status()
    seen = client.get("/api/labelling/1", headers=second).json()
    assert (seen["label"], seen["done"]) == (None, 0)
    assert set(seen["item"]) == {"id", "phrase", "modifier", "head", "contexts"}
    cases = client.get("/api/projects/1/items?status=all", headers=moderator).json()["cases"]
    assert cases[0]["labels"]["x"]["label"] == 2
    assert client.get("/", headers={"Host": "other.test"}).status_code == 403
    stream = iter([b" " * MOST_BYTES, b" "])
    assert client.post("/api/score/file", content=stream, headers=moderator).status_code == 413


def test_names_and_phrases_stay_text_in_downloads(server):
    name, annotator = 'a"; b\r\n../c', "=x'); DROP TABLE labels; --"
    path, [secret] = server.start_project(name, "phrase\n=red tape\n", [annotator])
    task = server.api.get("labelling/next", headers=bearer(secret)).json()
    server.api.put(f"labelling/{task['item']['id']}", json={"label": 0}, headers=bearer(secret))
    answer = server.api.get(f"{path}/export/labels")
    assert csv(answer).rows() == [("'=red tape", f"'{annotator}", "0")]
    assert answer.headers["Content-Disposition"].endswith("''a-b-..-c-labels.csv")
    assert server.api.post(f"{path}/labels", content=answer.content).json()["count"] == 1
    assert len(server.api.get(path).json()["annotators"]) == 1
    for table in ("ratings", "patterns", "sheet"):
        assert len(csv(server.api.get(f"{path}/export/{table}"))) == 1


def test_eight_annotators_lose_nothing_even_to_a_kill(start_server, tmp_path):
    server = start_server(tmp_path / "project.sqlite")
    rows = "\n".join(f"phrase {number}" for number in range(40))
    _, secrets = server.start_project("crowd", rows, list("abcdefgh"))
    saved = set()

    def label(name, secret):
        with server.connect() as api, suppress(httpx2.TransportError):
            for item in range(1, 41):
                body = {"label": item % 3}
                api.put(f"labelling/{item}", json=body, headers=bearer(secret)).raise_for_status()
                saved.add((item, name, item % 3))
                if len(saved) >= 200:
                    server.process.kill()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(label, "abcdefgh", secrets))
    server.kill()

    database = Database(tmp_path / "project.sqlite")
    [project] = projects(database).values()
    assert len(saved) >= 200
    assert saved <= set(project.labels()["item", "annotator", "label"].rows())
    assert database.read("PRAGMA integrity_check")[0][0] == "ok"


def test_a_taken_port_is_one_line(server, run):
    code, _, error = run("serve", "--port", server.api.base_url.port)
    assert (code, error.count("\n")) == (2, 1)
    assert "choose another --port" in error


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_manuals_requests_are_answered(server):
    page = (Path(__file__).parents[2] / "docs/api.md").read_text(encoding="utf-8")
    requests = re.findall(r"^curl .*", page.replace("http://127.0.0.1:8765/", server.url), re.M)
    assert requests
    for request in requests:
        answer = subprocess.check_output([*shlex.split(request), "-fsS", "--noproxy", "*"])
        assert "phrase" in answer.decode()
