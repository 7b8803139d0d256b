"""What every command does with a wrong input, a wrong output, or an end that comes early."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

from sumparts.cli import app

STORED = Path(__file__).parents[1] / "stored"
# Each file that a command reads takes the place of "{}" in turn.
READS_A_FILE = [
    "score -i {}",
    "score x --vectors {}",
    "scan -i {}",
    "scan text.txt --allow {}",
    "scan text.txt --phrases {}",
    "concordance -i {} --corpus text.txt",
    "export --to list --decisions {}",
    "evaluate {}",
    "evaluate ratings.csv --sentences {}",
    "evaluate ratings.csv --vectors {}",
    "fit {}",
    "agreement {}",
    "candidates text.txt --classes {}",
    "embed poincare {}",
    "build text.txt --phrases {}",
    "build text.txt --pairs {}",
    "build text.txt --vectors {}",
    "build text.txt --dictionary {}",
    "build text.txt --idioms {}",
    "reproduce puzyrev2019 --corpus text.txt --ratings {}",
]
READS_TEXT = [
    "scan {}",
    "discover {}",
    "export {} --to list",
    "concordance x --corpus {}",
    "build {}",
    "candidates {}",
    "hypernyms {}",
    "embed cbow {}",
    "reproduce puzyrev2019 --ratings classes.csv --corpus {}",
]
READS_A_MODEL = [
    "score bus-stop --model {}",
    "explain bus-stop --model {}",
    "scan text.txt --model {}",
    "discover --model {}",
    "export --to list --model {}",
    "concordance bus-stop --model {}",
    "evaluate ratings.csv --model {}",
    "fit ratings.csv --model {}",
]
EVERY_INPUT = [*READS_A_FILE, *READS_TEXT, *READS_A_MODEL]
PRINTS = [
    "score bus-stop",
    "explain bus-stop",
    "scan text.txt",
    "discover --model model",
    "export --to list --model model --threshold 1",
    "concordance bus-stop --model model",
    "evaluate ratings.csv",
    "candidates text.txt",
    "hypernyms text.txt",
    "agreement labels.csv",
]
FILES = {
    "text.txt": "We hate red tape at the bus stop.\n",
    "ratings.csv": "phrase,rating\ncouch potato,0\nbus stop,5\ntable lamp,4\n",
    "classes.csv": "phrase,score\nбелая ворона,0\nчайная ложка,1\n",
    "labels.csv": "phrase,judge1,judge2\na b,0,0\nc d,1,1\n",
}
needs_full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.setenv("SUMPARTS_CACHE", str(tmp_path / "cache"))
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    shutil.copytree(STORED / "model-1", tmp_path / "model")


@pytest.fixture
def refusal(call):
    """The exit code and the message of a command that has to fail."""

    def outcome(command, name="", output="out.txt"):
        code, printed, said = call(*command.format(name).split(), "-o", output)
        assert (printed, code > 0) == ("", True), said
        assert all(line.startswith("sumparts: ") for line in said.splitlines())
        assert not Path("out.txt").exists()
        return code, said.splitlines()[-1]

    return outcome


def test_the_tables_above_hold_every_command():
    commands = {command.split()[0] for command in EVERY_INPUT}
    assert commands == set(typer.main.get_command(app).commands) - {"serve"}


@pytest.mark.parametrize("command", EVERY_INPUT)
def test_a_wrong_input_is_bad_data(refusal, tmp_path, command):
    (tmp_path / "folder").mkdir()
    (tmp_path / "picture").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) + bytes(500))
    (tmp_path / "cut.gz").write_bytes(b"\x1f\x8b\x08\0\0\0\0\0\0\3KLJ")
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "locked").touch(0)
    locked = [] if os.access(tmp_path / "locked", os.R_OK) else ["locked"]
    for name in ["absent", "folder", "picture", "cut.gz", "loop", "text.txt/below", *locked]:
        code, message = refusal(command, name)
        assert (code, name in message) == (1, True), message


@pytest.mark.parametrize("command", EVERY_INPUT)
def test_no_output_replaces_an_input(refusal, tmp_path, command):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text("kept")
    (tmp_path / "link.txt").symlink_to("in/a.txt")
    (tmp_path / "links").mkdir()
    (tmp_path / "links/b.txt").symlink_to("../in/a.txt")
    (tmp_path / "door").symlink_to("in")
    clashes = [
        ("in/a.txt", "in/../in/a.txt"),
        ("in/a.txt", "link.txt"),
        ("link.txt", "door/a.txt"),
        ("in/a.txt", "door"),
        ("in", "in/a.txt"),
        ("links", "in/a.txt"),
    ]
    for name, output in clashes:
        code, message = refusal(command, name, output)
        assert (code, "would overwrite an input" in message) == (2, True), message
    assert (tmp_path / "in/a.txt").read_text() == "kept"


@pytest.mark.parametrize("command", EVERY_INPUT)
def test_an_output_that_cannot_be_written_is_refused_before_the_work(refusal, tmp_path, command):
    (tmp_path / "loop.txt").symlink_to("loop.txt")
    (tmp_path / "locked").mkdir(0o500)
    locked = [] if os.access(tmp_path / "locked", os.W_OK) else ["locked/a.txt"]
    for output in ["ratings.csv/a.txt", "loop.txt", *locked]:
        code, message = refusal(command, "absent", output)
        assert (code, f"{output}: cannot write" in message) == (1, True), message


@pytest.mark.parametrize("command", PRINTS)
def test_a_folder_is_no_place_for_records(refusal, tmp_path, command):
    (tmp_path / "folder").mkdir()
    assert refusal(command, output="folder") == (2, "sumparts: -o folder is a folder; name a file")


@needs_full_disk
@pytest.mark.parametrize("command", PRINTS)
def test_a_full_disk_is_reported(refusal, command):
    code, message = refusal(command, output="/dev/full")
    assert (code, "No space left" in message) == (1, True)


@pytest.mark.parametrize("command", READS_A_MODEL)
def test_another_language_than_the_models_is_bad_usage(refusal, command):
    code, message = refusal(f"{command} --lang ru", "model")
    assert (code, "--lang ru does not go with model, a model of en" in message) == (2, True)


def test_given_phrases_that_a_build_cannot_use_are_counted(call):
    Path("given.txt").write_text("red tape\nred tapes\ntape\n")
    said = call("build", "text.txt", "--phrases", "given.txt", "--pairs", "absent", "-o", "new")[2]
    assert "given.txt: skipped 2 phrase(s)" in said


def test_the_models_own_language_may_be_named(call):
    assert call("score", "bus stop", "--model", "model", "--lang", "en-GB", "-o", "-")[1]


@pytest.mark.parametrize("command", ["score", "explain", "concordance --model model"])
def test_an_argument_in_another_encoding_is_bad_usage(refusal, command):
    assert refusal(f"{command} caf\udce9")[0] == 2


@pytest.mark.parametrize("command", READS_A_MODEL)
def test_a_newer_model_is_refused_by_name(refusal, tmp_path, command):
    manifest = tmp_path / "model/manifest.json"
    manifest.write_text(manifest.read_text().replace('"format_version": 1', '"format_version": 2'))
    code, message = refusal(command, "model")
    assert (code, "model format 2 is newer" in message) == (1, True)


@pytest.mark.parametrize(
    ("file", "commands"),
    [
        ("manifest.json", READS_A_MODEL),
        ("phrases.parquet", READS_A_MODEL[:5] + READS_A_MODEL[6:]),
        ("words.npy", READS_A_MODEL[:2]),
        ("scorer-weights.npy", READS_A_MODEL[:2]),
        ("hypernyms.parquet", ["explain bus-stop --model {}"]),
        ("vectors.parquet", ["score bus-stop --head-weight 1 --model {}"]),
        ("corpus/shards.parquet", READS_A_MODEL[3:6]),
        ("corpus/00000.ids.npy", READS_A_MODEL[3:6]),
        ("corpus/00000.types.parquet", READS_A_MODEL[3:6]),
    ],
)
def test_a_damaged_model_is_bad_data(refusal, tmp_path, file, commands):
    path = tmp_path / "model" / file
    whole = path.read_bytes()
    for content in (whole[: len(whole) // 2], b"", None):
        path.unlink() if content is None else path.write_bytes(content)
        for command in commands:
            code, message = refusal(command, "model")
            assert (code, "missing or damaged" in message) == (1, True), message


@pytest.mark.parametrize("field", ["blend", "norms", "scorer", "contents", "language"])
def test_a_manifest_that_was_edited_wrongly_is_named(refusal, field):
    path = Path("model/manifest.json")
    path.write_text(json.dumps({**json.loads(path.read_text()), field: {"x": 1}}))
    assert "manifest.json: missing or damaged" in refusal("score bus-stop --model model")[1]


def test_parts_of_different_models_are_noticed(refusal):
    shutil.copy("model/ball.npy", "model/words.npy")
    assert "words.npy: missing or damaged" in refusal("score bus-stop --model model")[1]


@pytest.mark.parametrize("command", ["serve --port 0 --project", "export --to list --decisions"])
def test_a_damaged_project_file_is_bad_data_and_stays_as_it_is(call, tmp_path, command):
    whole = (STORED / "project-1.sqlite").read_bytes()
    for content in (whole[:5000], whole[:100] + bytes(len(whole) - 100), b"\xff is no database"):
        (tmp_path / "project").write_bytes(content)
        code, printed, said = call(*command.split(), "project")
        assert (code, printed, said.count("\n")) == (1, "", 1)
        assert (tmp_path / "project").read_bytes() == content


@contextlib.contextmanager
def started(command, folder, **streams):
    arguments = [sys.executable, "-m", "sumparts", *command.split()]
    with subprocess.Popen(arguments, cwd=folder, stderr=subprocess.PIPE, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def test_standard_input_is_an_input_too(tmp_path):
    path = tmp_path / "ratings.csv"
    with path.open() as file, started("score -i - -o ratings.csv", tmp_path, stdin=file) as process:
        assert process.wait() == 2
    assert path.read_text() == FILES["ratings.csv"]


def test_a_closed_pipe_ends_a_command_in_silence(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with started("score bus-stop", tmp_path, stdout=writer) as process:
        os.close(writer)
        assert (process.stderr.read(), process.wait()) == (b"", 1)


@needs_full_disk
@pytest.mark.parametrize("command", ["score bus-stop", "--version"])
def test_a_full_standard_output_is_one_line(tmp_path, command):
    with Path("/dev/full").open("w") as full, started(command, tmp_path, stdout=full) as process:
        assert re.fullmatch(rb"sumparts: .*No space left.*\n", process.stderr.read())
        assert process.wait() == 1


@pytest.mark.parametrize("command", ["score -i", "scan"])
def test_ctrl_c_leaves_no_traceback_and_no_file(tmp_path, command):
    os.mkfifo(tmp_path / "pipe")
    before = set(tmp_path.iterdir())
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    # Opening the pipe waits until the command is reading it.
    with (
        started(f"{command} pipe -o out.tsv", tmp_path, preexec_fn=restore) as process,
        (tmp_path / "pipe").open("w") as pipe,
    ):
        process.send_signal(signal.SIGINT)
        pipe.close()
        assert (process.stderr.read(), process.wait()) == (b"", 130)
    assert set(tmp_path.iterdir()) == before


def test_a_command_that_loaded_torchs_compiler_ends_quietly():
    pytest.importorskip("triton", reason='needs pip install ".[neural]"')
    program = "import triton; from sumparts.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "--version"], capture_output=True)
    assert (done.stderr, done.returncode) == (b"", 0)
