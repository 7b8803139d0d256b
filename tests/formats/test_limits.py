"""Input past a stated limit is refused, and awkward input below it is read, under a cap on
memory and time."""

import gzip
import io
import json
import zipfile

import pytest
import xlsxwriter

MB = 1_000_000
TEXT = "We hate red tape. "


def workbook(*cells, **parts):
    """An xlsx file. `parts` rewrites the XML of the sheet or of the shared texts."""
    plain, changed = io.BytesIO(), io.BytesIO()
    with xlsxwriter.Workbook(plain, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for row, column, text in cells:
            sheet.write(row, column, text)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            rewrite = parts.get(name.rpartition("/")[2].removesuffix(".xml"), bytes)
            new.writestr(name, rewrite(old.read(name)))
    return changed.getvalue()


def endless(start, piece, megabytes=2000):
    """Gzip members that unpack to more than the cap on memory."""
    return gzip.compress(start) + gzip.compress(piece * (MB // len(piece))) * megabytes


def entities(root):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return f'<!DOCTYPE x [<!ENTITY e0 "ha">{levels}]><{root}>&e9;</{root}>'


PAST_A_LIMIT = {
    "line.txt.gz": ("score -i", lambda: endless(b"", b"a"), "line 1: too long"),
    "quote.csv.gz": (
        "score -i",
        lambda: endless(b'phrase,n\n"', b"a" * 999 + b"\n"),
        "line 2: a q",
    ),
    "record.jsonl.gz": ("score -i", lambda: endless(b'{"phrase": "', b"a"), "line 1: too long"),
    "columns.csv": ("score -i", lambda: "phrase" + ",a" * MB, "more than 16,384 columns"),
    "padding.csv": (
        "score -i",
        lambda: "phrase" + "".join(f",c{n}" for n in range(9000)) + "\nx,y" * 200_000,
        "only 199,998 are filled",
    ),
    "fields.jsonl": (
        "score -i",
        lambda: "\n".join(json.dumps({"phrase": "a b", n: 1}) for n in range(10_000)),
        "only 20,000 are filled",
    ),
    "nested.jsonl": ("score -i", lambda: '{"phrase": ' + "[" * MB, "nested too deeply"),
    "sparse.xlsx": (
        "score -i",
        lambda: workbook((0, 0, "red tape"), (1_048_575, 16_383, "x")),
        "1,048,576 rows by 16,384 columns",
    ),
    "unpacked.xlsx": (
        "score -i",
        lambda: workbook((0, 0, "red tape"), sheet1=lambda xml: xml + b" " * 101 * MB),
        "unpacks to more than 100 MB",
    ),
    "shared.xlsx": (
        "score -i",
        lambda: workbook(
            *((row, 0, "text") for row in range(3000)),
            sharedStrings=lambda xml: xml.replace(b"text", b"a" * MB),
        ),
        "unpacks to more than 100 MB",
    ),
    "dimension.txt": ("score x --vectors", lambda: "a" + " 1" * 10_001, "1 to 10,000 dimensions"),
    "dimension.bin": ("score x --vectors", lambda: "9 999999999\na \0", "1 to 10,000 dimensions"),
    "key.bin.gz": ("score x --vectors", lambda: endless(b"9 3\n", b"\0"), "truncated or damaged"),
    "entities.xliff": ("scan", lambda: entities("xliff"), "declares an XML entity"),
    "nested.xliff": ("scan", lambda: "<a>" * MB, "nested over 100 deep"),
    "document.txt.gz": ("scan", lambda: endless(b"", b"a b "), "over 200,000,000 characters"),
    "entities.xml": ("embed poincare -o v.txt", lambda: entities("a"), "declares an XML entity"),
    "nested.xml": ("embed poincare -o v.txt", lambda: "<a>" * MB, "nested over 100 deep"),
}
BELOW_THE_LIMITS = {
    "word.txt": ("score -i", lambda: "a" * MB + " tape", "unknown word"),
    "russian-word.txt": ("score -i", lambda: "я" * MB + " лента", "unknown word"),
    "words.txt": ("score -i", lambda: "red tape " * 200_000, "more than 8 words"),
    "wide.csv": (
        "score -i",
        lambda: "phrase" + "".join(f",c{n}" for n in range(500)) + "\nred tape" + ",1" * 500,
        "c499",
    ),
    "quotes.tsv": ("score -i", lambda: "phrase\tn\n" + '"red tape\t1\n' * 5001, "red tape"),
    "far-row.xlsx": (
        "score -i",
        lambda: workbook((0, 0, "bus stop"), (1_048_575, 0, "red tape")),
        "red tape",
    ),
    "nested.html": (
        "scan",
        lambda: "<code>" * 50_000 + "</pre></code>" * 50_000 + TEXT,
        "red tape",
    ),
    "marks.md": ("scan", lambda: TEXT + "[*`<a {{ _" * 10_000, "red tape"),
    "marks.mdx": ("scan", lambda: TEXT + "{ <A {" * 10_000, "red tape"),
}


# One process takes all the cases of a test, since starting it costs more than most of them.
EACH = """
import contextlib, io, json, sys
from sumparts.cli import run_command
for command in sys.argv[1:]:
    print(command, file=sys.stderr, flush=True)
    printed, said = io.TextIOWrapper(io.BytesIO()), io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(said):
        code = run_command(command.split())
    print(json.dumps([code, printed.buffer.getvalue().decode(), said.getvalue()]))
"""


@pytest.fixture
def outcomes(capped, tmp_path):
    def of(cases):
        for name, (_, make, _) in cases.items():
            content = make()
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        commands = [f"{command} {name}" for name, (command, _, _) in cases.items()]
        printed = capped(*commands, program=EACH, seconds=60)[1]
        return zip(cases, map(json.loads, printed.splitlines()), strict=True)

    return of


def test_past_a_limit(outcomes):
    for name, (code, printed, said) in outcomes(PAST_A_LIMIT):
        assert (code, printed, said.count("\n")) == (1, "", 1), name
        assert name in said
        assert PAST_A_LIMIT[name][2] in said


def test_below_the_limits(outcomes):
    for name, (code, printed, said) in outcomes(BELOW_THE_LIMITS):
        assert code == 0, said
        assert BELOW_THE_LIMITS[name][2] in printed, name
