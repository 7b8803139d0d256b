import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumparts.formats.wrapping import unwrap

PARAGRAPHS = [
    "The clerks of the harbour office had a name for the red tape that held up every cargo, and "
    "Mr. Hale of the United Shipping Company used it daily. He dealt in fruits such as plums, "
    "quinces and figs, which do not keep; a week on the quay could turn his cash cow into a white "
    "elephant.",
    "Nobody in the town was surprised when the old night owl sold up and sailed for the south.",
]


@pytest.mark.parametrize("indent", ["", "    ", "> "])
@pytest.mark.parametrize("width", [40, 55, 66, 72, 80, 100])
def test_wrapped_paragraphs_come_back(width, indent):
    wrapped = [textwrap.indent(textwrap.fill(text, width), indent) for text in PARAGRAPHS]
    assert unwrap("\n\n".join(wrapped)) == "\n\n".join(indent + text for text in PARAGRAPHS)


@pytest.mark.parametrize(
    "marked",
    [
        "They sell soft fruits such as~plums and figs.",
        "When the tide goes out,~the boats lie on the mud until it is back,~and nobody sails.",
        "The grant is meant for families on a low-^income scheme, and for nobody else.",
        "Он сразу понял, что это белая~ворона, и ушёл.",
        "# How to cut red tape\nstart with the forms.",
        "Bring these to the harbour office\n- a red pen\n- some tape.",
        "Early life and education of the founder\nHale was born at sea.",
        "Ingredients:\nolive oil\nsea salt\nMix well.",
        "red tape slows work\nnight owl hunts mice",
        "red tape slows the work of the harbour office\n" * 20,
        "the clerk went home .\nthe night owl did not\nhe stayed at the quay .\nit was cold .",
        "Harbour Office Cuts Red Tape for U.S. Ships\nNight Owls Sleep Less, a New Study Finds\n"
        * 9,
        "I have read what you wrote about the\n> red tape, and so on.",
        "",
    ],
)
def test_only_the_marked_breaks_are_joined(marked):
    """A tilde is a break that stands for a space, and a caret one that stands for nothing."""
    text = marked.replace("~", "\n").replace("^", "\n")
    assert unwrap(text) == marked.replace("~", " ").replace("^", "")


def test_soft_hyphens_go():
    assert (
        unwrap("She sang her last swan so\u00ad\nng to\u00adday.")
        == "She sang her last swan song today."
    )


LINES = st.sampled_from([*textwrap.wrap(PARAGRAPHS[0], 50), "Title", "- item", "> quoted", " "])
TEXTS = st.lists(LINES, max_size=8).map("\n".join)


@given(TEXTS, TEXTS)
def test_no_word_changes_and_each_paragraph_is_judged_alone(first, second):
    assert unwrap(first).replace(">", "").split() == first.replace(">", "").split()
    assert unwrap(f"{first}\n\n{second}") == f"{unwrap(first)}\n\n{unwrap(second)}"
