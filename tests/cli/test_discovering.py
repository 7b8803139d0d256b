import pytest


def test_discover_and_export(call, toy_model, toy_corpus):
    code, printed, said = call("discover", toy_corpus, "--top", 1, "--threads", 1)
    assert (code, "set aside" in said) == (0, True)
    assert printed.splitlines()[1].count("couch potato") == 2
    printed = call("export", "--model", toy_model.store.folder.path, "--to", "solr")[1]
    assert printed.startswith("couch potato, couch-potato, couch potatoes, ")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("--to xlsx", 2, "needs a file"),
        ("--to csv -o a.xlsx", 2, "use --to xlsx"),
        ("--to list --decisions a.txt", 1, "no column named decision"),
        ("--to list --top 0 a.txt", 2, "--top 0 is out of range"),
    ],
)
def test_a_mistake_in_export_gets_one_line(call, tmp_path, arguments, code, message):
    (tmp_path / "a.txt").write_text("red tape\n")
    returned, printed, said = call("export", *arguments.split())
    assert (returned, printed, said.count("\n")) == (code, "", 1)
    assert message in said
