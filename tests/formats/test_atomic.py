from sumparts.formats.atomic import replacing


def test_a_private_file_stays_private(tmp_path):
    target = tmp_path / "out.tsv"
    target.write_text("old")
    target.chmod(0o600)
    with replacing(target) as draft:
        draft.write_text("new")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)
