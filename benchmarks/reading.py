"""How fast one thread reads each corpus format, and how fast wiki markup is removed.

The dump is the opening of an English Wikipedia dump, which comes with gensim's own tests.
"""

import bz2
import json
import logging
import tempfile
from pathlib import Path

import mwparserfromhell
import polars as pl
from gensim.corpora.wikicorpus import filter_wiki
from gensim.test.utils import datapath
from measuring import data_folder, show, timed
from xopen import xopen

from sumparts.formats.corpus import read_blocks
from sumparts.formats.streams import read_text

DUMP = datapath("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2")
CHARACTERS = 16_000_000


def write_formats(text: str, folder: Path) -> dict[str, int]:
    """The bytes of text, or of XML, in each file written."""
    documents, lines = text.split("\n\n"), [line for line in text.split("\n") if line]
    for suffix in ("", ".gz", ".zst", ".xz", ".bz2"):
        with xopen(folder / f"text.txt{suffix}", "w", threads=0) as file:
            file.write(text)
    for name, records in {"documents": documents, "paragraphs": lines}.items():
        jsonl = "".join(json.dumps({"id": n, "text": r}) + "\n" for n, r in enumerate(records))
        (folder / f"{name}.jsonl").write_text(jsonl)
        pl.DataFrame({"text": records}).write_parquet(folder / f"{name}.parquet")
    sizes = dict.fromkeys(sorted(file.name for file in folder.iterdir()), len(text.encode()))
    head, pages = "".join(read_text(DUMP)).removesuffix("\n").split("</siteinfo>")
    dump = f"{head}</siteinfo>{pages.removesuffix('</mediawiki>') * 3}</mediawiki>".encode()
    (folder / "wiki.xml").write_bytes(dump)
    (folder / "wiki.xml.bz2").write_bytes(bz2.compress(dump))
    return sizes | dict.fromkeys(["wiki.xml", "wiki.xml.bz2"], len(dump))


def reading(file: Path, size: int) -> dict[str, object]:
    def rate(threads: int) -> int:
        runs = (timed(lambda: list(read_blocks([file], threads=threads)))[0] for _ in range(2))
        return round(size / 1e6 / min(runs))

    return {"file": file.name, "MB/s": rate(1), "on two threads": rate(2)}


def markup() -> list[dict[str, object]]:
    (block,) = read_blocks([DUMP])
    block.plain()
    tools = {
        "sumparts": block.plain,
        "gensim filter_wiki": lambda: list(map(filter_wiki, block.pages)),
        "strip_code": lambda: [mwparserfromhell.parse(page).strip_code() for page in block.pages],
    }
    seconds = {name: timed(tool)[0] for name, tool in tools.items()}
    size = sum(len(page.encode()) for page in block.pages) / 1e6
    return [
        {"tool": name, "MB/s": size / taken, "times as long": taken / seconds["sumparts"]}
        for name, taken in seconds.items()
    ]


if __name__ == "__main__":
    logging.disable()
    text = "".join(read_text(data_folder() / "en/corpus/wikipedia-featured.txt.xz"))[:CHARACTERS]
    with tempfile.TemporaryDirectory() as name:
        sizes = write_formats(text, Path(name))
        show([reading(Path(name, file), size) for file, size in sizes.items()])
    show(markup())
