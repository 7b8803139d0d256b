"""A build that is repeated, changed, interrupted or short of disk."""

import logging
import re
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

import sumparts
from sumparts import DataError
from sumparts.building.drafts import new_model
from sumparts.corpus.intake import Intake
from sumparts.formats import corpus as corpus_format

STAGES = ["phrases", "hypernyms", "vectors", "words", "ball", "signals"]
OPTIONS = ["--standalone", "--dim", 16, "--runs", 2, "--epochs", 2, "--threads", 1]
# The signal comes when the first entry of one kind has its files, but is not yet in place.
STOPPED = """
import os
from sumparts.cli import main
from sumparts.execution.cache import Cache

entry = Cache.entry

def stopping(self, kind, inputs, fill):
    def fill_and_stop(folder):
        fill(folder)
        if kind == {kind!r} and (kind != "run" or inputs == 1):
            os.kill(os.getpid(), {number})
    return entry(self, kind, inputs, fill_and_stop)

Cache.entry = stopping
main()
"""


def contents(model):
    files = (file for file in model.rglob("*.*") if "cache" not in file.relative_to(model).parts)
    return {str(f.relative_to(model)): f.read_bytes() for f in files if f.suffix != ".json"}


def skipped(messages):
    return re.findall(r"(\w+): done before", messages)


@pytest.fixture
def settings(toy_settings):
    return replace(toy_settings, standalone=True)


@pytest.fixture
def build(toy_corpus, settings, tmp_path, caplog):
    """Build into one folder, and return the stages that ran."""
    caplog.set_level(logging.INFO, "sumparts")

    def again(corpus=toy_corpus, given=settings, **options):
        caplog.clear()
        sumparts.build(corpus, tmp_path / "m", settings=given, threads=1, **options)
        return [stage for stage in STAGES if stage not in skipped(caplog.text)]

    return again


@pytest.fixture
def tagged(monkeypatch):
    """The blocks of text that are tagged."""
    seen, tokens = [], Intake.tokens
    monkeypatch.setattr(Intake, "tokens", lambda self, t: seen.append(t) or tokens(self, t))
    return seen


def test_only_the_stages_after_a_change_run_again(build, settings, tagged, tmp_path):
    assert build() == STAGES
    first = contents(tmp_path / "m")
    assert build(given=replace(settings, alpha=0.9, preset="default")) == []
    assert contents(tmp_path / "m") == first
    assert sumparts.load(tmp_path / "m").store.manifest["settings"]["alpha"] == 0.9

    pairs = replace(settings.pairs, top_k=1)
    assert build(given=replace(settings, pairs=pairs)) == ["ball", "signals"]
    assert build(seed=1) == ["vectors", "words", "ball", "signals"]
    (tmp_path / "pairs.tsv").write_text("lamp\tlight\n")
    assert build(seed=1, pairs=tmp_path / "pairs.tsv") == ["hypernyms", "words", "ball", "signals"]
    (tmp_path / "pairs.tsv").write_text("lamp\ttorch\n")
    assert "hypernyms" in build(seed=1, pairs=tmp_path / "pairs.tsv")
    assert len(tagged) == 1
    # The model keeps only what it is now made from.
    assert len(list((tmp_path / "m/cache").glob("vectors-*"))) == 1


def test_a_changed_alpha_gives_the_scores_of_a_new_build(build, settings, toy_corpus, tmp_path):
    paper = replace(settings, preset="paper")
    build(given=paper)
    before = sumparts.load(tmp_path / "m").score("couch potato", "paper").score
    assert build(given=replace(paper, alpha=0.9)) == []
    new = sumparts.build(
        toy_corpus, tmp_path / "new", settings=replace(paper, alpha=0.9), threads=1
    )
    after = sumparts.load(tmp_path / "m").score("couch potato", "paper").score
    assert before != after == new.score("couch potato", "paper").score


def test_one_thread_takes_no_training_from_several(build, settings, toy_corpus, tmp_path):
    sumparts.build(toy_corpus, tmp_path / "m", settings=settings, threads=2)
    assert build() == ["vectors", "words", "ball", "signals"]


def test_an_added_file_is_the_only_one_tagged(build, toy_corpus, tagged, tmp_path):
    (corpus := tmp_path / "corpus").mkdir()
    shutil.copy(toy_corpus, corpus / "a.txt")
    (corpus / "c.txt").write_text("The night owl sat on a lamp.\n")
    build(corpus)
    (corpus / "b.txt").write_text("A night owl likes another night owl.\n")
    (corpus / "c.txt").rename(corpus / "d.txt")
    tagged.clear()
    build(corpus)
    assert [text.strip() for text in tagged] == ["A night owl likes another night owl."]
    assert sumparts.load(tmp_path / "m").score("night owl").signals["frequency"] == 3

    (corpus / "b.txt").write_text("A night owl. A night owl. A night owl.\n")
    (corpus / "copy.txt").write_text("A night owl. A night owl. A night owl.\n")
    (corpus / "d.txt").unlink()
    build(corpus)
    assert sumparts.load(tmp_path / "m").score("night owl").signals["frequency"] == 6


def test_one_large_file_goes_on_where_it_broke_off(build, toy_corpus, tagged, monkeypatch):
    monkeypatch.setattr(corpus_format, "BLOCK_CHARACTERS", 40_000)
    tokens = Intake.tokens

    def fail_third(self, text):
        if len(tagged) == 2:
            raise KeyboardInterrupt
        return tokens(self, text)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Intake, "tokens", fail_third)
        build()
    build()
    assert len(tagged) == len(set(tagged)) > 3


def test_a_rebuild_mends_a_damaged_model(build, tmp_path):
    build()
    whole = contents(tmp_path / "m")
    for name in ("vectors.npy", "corpus/00000.ids.npy"):
        (tmp_path / "m" / name).write_bytes(bytes(len(whole[name])))
    assert build() == ["vectors"]
    assert contents(tmp_path / "m") == whole


def test_the_cache_may_be_deleted(build, tmp_path):
    build()
    shutil.rmtree(tmp_path / "m/cache")
    assert sumparts.load(tmp_path / "m").score("bus stop").score is not None
    assert build() == STAGES


@pytest.fixture
def previous(toy_model, tmp_path):
    """A model in the way, and the check that it is as it was."""
    before = contents(shutil.copytree(toy_model.store.folder.path, tmp_path / "m"))
    shutil.rmtree(tmp_path / "m/cache")

    def check():
        assert contents(tmp_path / "m") == before
        assert sumparts.load(tmp_path / "m").score("bus stop") == toy_model.score("bus stop")

    return check


def test_a_build_killed_in_every_stage_ends_like_one_left_alone(
    run, call, previous, toy_corpus, tmp_path
):
    command = ["build", toy_corpus, *OPTIONS, "-o"]
    for kind in ["shard", *STAGES[:2], "run", *STAGES[3:]]:
        start = "-c", STOPPED.format(kind=kind, number=int(signal.SIGKILL))
        code, _, said = run(*command, "m", start=start)
        assert code == -signal.SIGKILL
        previous()
        if kind == "run":
            assert len(list(tmp_path.glob(".m.building/cache/run-*"))) == 1
    code, _, said = call(*command, "m")
    assert (code, skipped(said)) == (0, STAGES[:-1])
    assert call(*command, "calm")[0] == 0
    assert contents(tmp_path / "m") == contents(tmp_path / "calm")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["calm", "m"]


def test_control_c_says_how_to_go_on(run, call, previous, toy_corpus):
    command = ["build", toy_corpus, *OPTIONS, "-o", "m"]
    start = "-c", STOPPED.format(kind="hypernyms", number=int(signal.SIGINT))
    code, _, said = run(*command, start=start)
    assert code == 130
    assert "the same command goes on" in said
    assert "Traceback" not in said
    previous()
    assert skipped(call(*command)[2]) == ["phrases"]


def test_a_model_is_put_back_if_a_kill_fell_between_the_two_renames(previous, tmp_path):
    (tmp_path / ".m.building").mkdir()
    (tmp_path / "m").rename(tmp_path / ".m.building/previous")
    with pytest.raises(KeyboardInterrupt), new_model(tmp_path / "m"):
        raise KeyboardInterrupt
    previous()


def test_a_private_model_stays_private(previous, tmp_path):
    (tmp_path / "m").chmod(0o700)
    with new_model(tmp_path / "m"):
        assert (tmp_path / ".m.building").stat().st_mode & 0o777 == 0o700
    assert (tmp_path / "m").stat().st_mode & 0o777 == 0o700


def test_a_second_build_into_one_folder_is_refused(run, previous, toy_corpus, tmp_path):
    with pytest.raises(DataError, match="the first"), new_model(tmp_path / "m") as first:  # noqa: PT012
        code, _, said = run("build", toy_corpus, "-o", "m")
        assert (code, "another command is writing this model" in said) == (1, True)
        assert first.folder.path.is_dir()
        raise DataError("the first build ends")
    previous()


# Each size fills the disk in another stage. The last build has room, and goes on from the others.
ON_A_SMALL_DISK = """
import subprocess, sys
import sumparts
from sumparts.cli import run_command

def resize(kilobytes):
    subprocess.run(["mount", "-o", f"remount,size={kilobytes}k", "disk"], check=True)

subprocess.run(["mount", "-t", "tmpfs", "tmpfs", "disk"], check=True)
assert run_command([*sys.argv[1:], "--min-count", "6"]) == 0
subprocess.run(["rm", "-r", "disk/m/cache"], check=True)
before = sumparts.load("disk/m").score("bus stop")
used = int(subprocess.check_output(["du", "-sk", "disk"]).split()[0])
for spare in range(0, 3000, 40):
    resize(used + spare)
    print(code := run_command(sys.argv[1:]))
    if not code:
        break
    assert sumparts.load("disk/m").score("bus stop") == before
"""


def test_a_full_disk_is_named_and_harms_nothing(toy_corpus, tmp_path):
    (tmp_path / "disk").mkdir()
    private = ["unshare", "--map-root-user", "--mount"]
    mount = [*private, "mount", "-t", "tmpfs", "tmpfs", tmp_path / "disk"]
    if not shutil.which("unshare") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs to mount a small disk, in a namespace of its own")
    command = map(str, ["build", toy_corpus, *OPTIONS, "-o", "disk/m"])
    done = subprocess.run(
        [*private, sys.executable, "-c", ON_A_SMALL_DISK, *command],
        cwd=tmp_path, capture_output=True, text=True,
    )  # fmt: skip
    *failures, last = done.stdout.split()
    assert (done.returncode, set(failures), last) == (0, {"1"}, "0"), done.stderr
    assert done.stderr.count("disk/m: cannot write") == len(failures) > 3
    assert "Traceback" not in done.stderr
