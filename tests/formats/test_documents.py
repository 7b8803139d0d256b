import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumparts import DataError
from sumparts.formats.documents import parse_document, read_documents
from sumparts.formats.documents.prose import OBJECT, Prose


def sentences(source, markup, **options):
    text = parse_document(source, markup, "f", **options).prose.text.replace(OBJECT, "¤")
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("the red\ntape", ["the red tape"]),
        ("the red\r\n   tape", ["the red tape"]),
        ("the red\rtape", ["the red tape"]),
        ("> the red\n> tape", ["> the red tape"]),
        ("low-\nhanging fruit", ["low-hanging fruit"]),
        ("the red\n\ntape", ["the red", "tape"]),
        ("the red\r\n \r\ntape", ["the red", "tape"]),
        ("Petty cash\nCows graze.", ["Petty cash", "Cows graze."]),
        ("- red\n- tape", ["- red", "- tape"]),
        ("a) red\nb) tape", ["a) red", "b) tape"]),
        ("word " * 12 + "in\nParis", ["word " * 12 + "in Paris"]),
    ],
)
def test_plain_text_is_unwrapped(source, expected):
    assert sentences(source, "text") == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("# Red *tape* #\ncash\nCow", ["Red tape", "cash Cow"]),
        ("a `red tape` b ``x ` y`` c", ["a ¤ b ¤ c"]),
        ("```\nred tape\n```\n~~~\nx\n~~~\n\n    red tape\n\nend", ["end"]),
        ("- one\n\n  ```\n  red tape\n  ```\n- two\n  three", ["one", "two three"]),
        ("- one\n\n    red tape", ["one", "red tape"]),
        ("---\ntitle: red tape\n---\nbody", ["body"]),
        ('[red](http://a/b_(c) "cash cow") [tape][ref]\n\n[ref]: /red-tape', ["red tape"]),
        ("<https://a.b/red-tape> <b>red</b> <code>x</code> <!-- cash cow -->", ["¤ red ¤"]),
        ("> red\n> tape", ["red tape"]),
        ("a|b\n-|-\nred|tape \\| x", ["a", "b", "red", "tape | x"]),
        ("__red__ ~~tape~~ snake_case 2 * 3 \\* caf&eacute;", ["red tape snake_case 2 * 3 * café"]),
        ("<div title='x'>\nred\ntape\n</div>\n\n<pre>\ncash\n\ncow\n</pre>", ["red tape"]),
        ("red tape[^1] {{ cash cow }}", ["red tape ¤"]),
        ("[^1]: A red tape note.", [": A red tape note."]),
        ('!!! note "A tip"\r\n\r\n    red\r\n    tape\r\n\r\nend', ["A tip", "red tape", "end"]),
        (
            '=== "A"\n\n    ??? tip\n\n\t    red tape\n\n            code\n\nb\n\n    c',
            ["A", "red tape", "b"],
        ),
        ('a <span translate="no">red *tape*</span> b', ["a ¤ b"]),
        ('<div translate="no">\n\nred tape\n\n</div>\n\nend', ["end"]),
        ("import duties are red tape {x}", ["import duties are red tape {x}"]),
        ("```\n!!! note\n\n    red tape\n```\nTitle\n===", ["Title"]),
    ],
)
def test_markdown(source, expected):
    assert sentences(source, "markdown") == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('<p class="cash cow">red\n  <b>ta</b>pe</p><p>x', ["red tape", "x"]),
        ("<td>red</td><td>tape</td>", ["red", "tape"]),
        ("red&nbsp;tape &amp; caf&#233; &lt;b&gt; R&D", ["red tape & café <b> R&D"]),
        ("a <code>red <b>tape</b></code> b", ["a ¤ b"]),
        ("<script>'<p>red tape'</script><style>p{}</style><pre>x</pre>y", ["y"]),
        ("<!doctype html>red <!-- cash cow -->tape <![if x]>", ["red tape"]),
        ("<p>a<![CDATA[ cash cow ><p>red tape</p>", ["a", "red tape"]),
        ("<p>red <![CDATA[cash cow]]>tape", ["red tape"]),
        ("<p>red tape<!-- never closed <p>cash cow", ["red tape"]),
        ("<script>a = '<!--'</script><p>red tape", ["red tape"]),
        ("1 < 2 red tape", ["1 < 2 red tape"]),
        ('red <span translate="NO">cash <span>c</span>ow</span> tape', ["red ¤ tape"]),
        (
            '<div class="a notranslate">x <i translate="yes">red</i><i translate>tape</i>',
            ["red¤tape"],
        ),
        ('<ul><li translate="no">cash cow<li>red tape</ul>', ["red tape"]),
        ('<div><p translate="no">cash cow</div>red tape', ["red tape"]),
        ('<img translate="no" src="a">red tape', ["red tape"]),
        ('<html translate="no"><body class="notranslate"><p>red tape', ["red tape"]),
    ],
)
def test_html(source, expected):
    assert sentences(source, "html") == expected


MDX = """\
import {RedTape} from "./red tape"
import Tabs from "@theme/Tabs"

export function Note() {

  return "cash cow";
}

We pay the
import duty {props.redTape} {/* old hat */}

<Tabs values={[{label: "night owl"}]} onPick={() => "hot dog"}>

    An indented silver bullet.

</Tabs>

```js

export const open = {
```

The end.
"""


def test_mdx_is_read_without_its_javascript():
    text = parse_document(MDX, "markdown", "a.mdx").prose.text.replace(OBJECT, "")
    assert " ".join(text.split()) == "We pay the import duty An indented silver bullet. The end."


PO = r"""# red tape
msgid ""
msgstr ""
"Language: de\n"

#: a.py:1
msgctxt "cash cow"
msgid ""
"Cut the red ta"
"pe, \"%(name)s\" <b>now</b>"
msgid_plural "red\n"
"tapes {count}"
msgstr[0] "Amtsschimmel"
msgstr[1] ""

#~ msgid "night owl"
"""
XLIFF = """<?xml version="1.0" encoding="UTF-16"?>
<xliff version="1.2"><file><body>
<trans-unit id="a>b"><source>the <g id="1">red</g>
  tape <x id="2"/> <bpt id="3">&lt;cash cow&gt;</bpt>&amp; &lt;i&gt;more&lt;/i&gt;</source>
<target>Amtsschimmel</target><note>night owl</note>
<alt-trans><source>old hat</source></alt-trans></trans-unit>
<trans-unit id="2" translate="no"><source>hot dog</source></trans-unit>
<unit><segment><source><![CDATA[a <b>cash</b> cow]]></source></segment></unit><!-- <source>x -->
</body></file></xliff>"""


def test_translation_files_give_sources_or_translations():
    assert sentences(PO, "po") == ['Cut the red tape, "¤" now', "red tapes ¤"]
    assert sentences(XLIFF, "xliff") == ["the red tape ¤ & more", "a cash cow"]
    assert sentences(PO, "po", translations=True) == ["Amtsschimmel"]
    assert sentences(XLIFF, "xliff", translations=True) == ["Amtsschimmel"]


def test_po_messages_are_those_of_translate_toolkit():
    from translate.storage import po

    store = po.pofile()
    messages = ["A very long message " * 9 + "ends.", 'Say "red tape" \\ twice', "café"]
    for message in messages:
        store.addsourceunit(message)
    assert sentences(bytes(store).decode(), "po") == messages


@pytest.mark.parametrize(
    ("source", "markup", "message"),
    [
        ('msgid "a"\nmsgstr "open', "po", "f, line 2: not a PO"),
        ("<xliff>\n<source>x</xliff>", "xliff", "f, line 2: not well-formed"),
        ('<!DOCTYPE x [<!ENTITY a "b">]><x>&a;</x>', "xliff", "line 1: declares an XML entity"),
    ],
)
def test_damaged_files_are_named(source, markup, message):
    with pytest.raises(DataError, match=message):
        parse_document(source, markup, "f")


MARKS = [*"*_`[]()<>#|&\\-\t\0", " ", "\n", "\r\n", "\n\n", "> ", "<p>", "</b>", "&amp;", "é😀"]


@pytest.mark.parametrize("markup", ["text", "markdown", "html"])
@given(st.lists(st.sampled_from([*MARKS, " zebra ", " zebra "]), max_size=40).map("".join))
def test_every_word_of_the_prose_leads_back_to_itself(markup, source):
    prose = parse_document(source, markup).prose
    spans = np.array([m.span() for m in re.finditer("zebra", prose.text)], int).reshape(-1, 2)
    starts, ends = prose.locate(*spans.T)
    assert [source[a:b] for a, b in zip(starts, ends, strict=True)] == ["zebra"] * len(spans)
    assert (np.diff(starts) > 0).all()


def test_a_span_covers_the_whole_of_what_was_replaced():
    prose = Prose("<i>caf&eacute;</i>!").edit([(0, 3, ""), (6, 14, "é"), (14, 18, "")])
    assert prose.text == "café!"
    assert np.array(prose.locate(np.array([0, 3]), np.array([4, 5]))).tolist() == [[3, 6], [14, 19]]


def test_files_keep_their_line_ends_and_lose_their_mark(tmp_path):
    (tmp_path / "a.MD").write_bytes("`x`\r\nred".encode("utf-16"))
    (tmp_path / "logo.png").write_bytes(b"\x89PNG")
    [document] = read_documents(tmp_path, None, None)
    assert (document.source, document.prose.text.strip()) == ("`x`\r\nred", f"{OBJECT} red")
    with pytest.raises(DataError, match="not a text file"):
        list(read_documents(tmp_path / "logo.png", None, None))
