"""However a file is damaged, a reader gives a result or an error of one line."""

import gzip
import io
import json

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from sumparts import DataError
from sumparts.formats.dictionaries import read_dictionary
from sumparts.formats.documents import read_documents
from sumparts.formats.labels import read_labels
from sumparts.formats.pairs import read_pairs
from sumparts.formats.phrases import read_phrase_list
from sumparts.formats.ratings import read_ratings
from sumparts.formats.vectors import read_vectors


def workbook():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["phrase", "red tape", "bus stop"])
        sheet.write_column(0, 1, ["score", 1, 5])
    return file.getvalue()


def documents(path):
    return list(read_documents(path, None, None))


def dictionary(path):
    return read_dictionary(path, "en")


ENTRY = {"word": "a b", "senses": [{"glosses": ["c"], "hypernyms": [{"word": "d"}], "tags": []}]}
SAMPLES = {
    "a.csv": (read_ratings, 'Title\n\nphrase,score,scale_max\n"a, b",1,5\nc d,"2,5",5\n'),
    "a.tsv": (read_ratings, 'word1\tword2\trating\n"a\nb"\tc\t1\nd\te\t2\n'),
    "a.json": (read_ratings, '[{"phrase": "a b", "score": 1},\n{"phrase": "c", "score": [2]}]'),
    "a.xlsx": (read_ratings, workbook()),
    "a.txt.gz": (read_phrase_list, gzip.compress(b"# a\nred tape # b\n", mtime=0)),
    "labels.csv": (read_labels, "phrase;judge1;judge2\na b;1;NA\nc d;0;1\n"),
    "pairs.tsv": (read_pairs, "a\tb\t1,000\nc\td\n"),
    "edges.csv": (read_pairs, "/a/[x]\t/r/IsA\t/c/en/a/n\t/c/en/b\t{}\n"),
    "data.noun": (read_pairs, "01 05 n 01 a 0 000 | b\n02 05 n 01 c 0 001 @ 01 n 0000 | d\n"),
    "words.csv": (dictionary, "headword,definition,pos,sense,hypernym\na b,c,noun,1,d\n"),
    "words.jsonl": (dictionary, json.dumps(ENTRY)),
    "words.xml": (
        read_pairs,
        '<?xml version="1.0" encoding="UTF-8"?><a><LexicalEntry><Lemma writtenForm="a" '
        'partOfSpeech="n"/><Sense synset="s"/></LexicalEntry><Synset id="s"><SynsetRelation '
        'relType="hypernym" target="t"/></Synset></a>',
    ),
    "vectors.txt": (read_vectors, "2 2\na 1 2.5\nb c -3 4e1\n"),
    "vectors.bin": (read_vectors, b"2 1\na \0\0\x80?\nb \0\0\0@\n"),
    "a.mdx": (documents, "---\na: b\n---\nimport {a}\n\n!!! a\n\n    `b` <A c={d}>e\n\na|b\n-|-\n"),
    "a.html": (documents, '<!doctype a><p translate="no">a &amp; <![if b]><pre>c</pre><!-- d -->'),
    "a.po": (documents, 'msgid ""\nmsgstr ""\n\nmsgid "a \\"%s\\""\n"b"\nmsgstr[0] "c"\n'),
    "a.xliff": (documents, '<!DOCTYPE a><a><source b=">">c<x/><![CDATA[d]]></source></a>'),
}
PIECES = [
    *(bytes([byte]) for byte in b"\"',;\t\r\n\0 <>[]{}#\\/-0\xff"),
    *(b"", b"9" * 25, b"null", b"\\ud800", b"\xef\xbb\xbf", b"phrase", b"^.*$"),
]
edits = st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 3, 10_000]), st.sampled_from(PIECES))


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=25)
@given(st.lists(edits, max_size=3))
def test_damage_is_read_or_refused(tmp_path_factory, name, edits):
    read, sample = SAMPLES[name]
    content = sample.encode() if isinstance(sample, str) else sample
    for share, removed, piece in edits:
        place = round(share * len(content))
        content = content[:place] + piece + content[place + removed :]
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(content)
    try:
        read(path)
    except DataError as error:
        message = str(error)
    else:
        return
    assert message.startswith(str(path))
    assert len(message.splitlines()) == 1
