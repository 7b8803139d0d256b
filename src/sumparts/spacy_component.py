"""The spaCy component: `nlp.add_pipe("sumparts")` puts the phrases of a text in `doc.spans`.

spaCy imports this module through an entry point whenever it starts, so the model is loaded only
when a pipeline asks for the component.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

import sumparts
from sumparts.config import ScanSettings

LABEL = "IDIOM"
_EXTENSIONS = {"sumparts_score": "score", "literal_here": "literal_here"}


class PhraseSpans:
    def __init__(
        self,
        model: str,
        spans_key: str,
        settings: ScanSettings,
        allow: Sequence[str],
        phrases: Sequence[str] | None,
    ) -> None:
        from sumparts.scanning.finding import Finder

        self.spans_key = spans_key
        self.finder = Finder.of(sumparts.load(model).store, settings, allow, phrases)
        self._made_from = (model, spans_key, settings, allow, phrases)
        for name in _EXTENSIONS:
            Span.set_extension(name, default=None, force=True)

    def __reduce__(self) -> tuple[object, ...]:
        """Another process loads the model again, which is quicker than being sent it."""
        return PhraseSpans, self._made_from

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        from sumparts.formats.documents import parse_document
        from sumparts.scanning.documents import scan_documents

        docs = iter(docs)
        while batch := list(islice(docs, batch_size)):
            texts = (parse_document(doc.text, "text") for doc in batch)
            for doc, scanned in zip(batch, scan_documents(self.finder, texts), strict=True):
                findings = scanned.findings().to_dicts()
                scores = {
                    "scores": [found["score"] for found in findings],
                    "literal_here": [found["literal_here"] for found in findings],
                }
                spans = [_span(doc, found) for found in findings]
                doc.spans[self.spans_key] = SpanGroup(
                    doc, name=self.spans_key, spans=spans, attrs=scores
                )
                yield doc


def _span(doc: Doc, found: dict[str, Any]) -> Span:
    span = doc.char_span(
        found["start"], found["end"], LABEL, alignment_mode="expand", span_id=found["phrase"]
    )
    assert span is not None
    for extension, field in _EXTENSIONS.items():
        span._.set(extension, found[field])
    return span


@Language.factory(
    "sumparts",
    assigns=["doc.spans"],
    default_config={
        "model": None,
        "spans_key": "sumparts",
        "threshold": ScanSettings.threshold,
        "max_literal": ScanSettings.max_literal,
        "allow": [],
        "phrases": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    spans_key: str,
    threshold: float,
    max_literal: float,
    allow: list[str],
    phrases: list[str] | None,
) -> PhraseSpans:
    """`model` is a folder or a language code; by default, the pipeline's own language."""
    settings = ScanSettings(threshold, max_literal)
    return PhraseSpans(model or str(nlp.lang), spans_key, settings, allow, phrases)
