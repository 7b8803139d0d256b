"""Commands that read human ratings or labels."""

from collections.abc import Iterator

from timing.inputs import Inputs, lines_in
from timing.running import Row, peer, quoted, time_job


def evaluate_and_fit(inputs: Inputs) -> Iterator[Row]:
    ratings = inputs.data / "ratings" / inputs.choose("en-reddy.tsv", "en-ladec.tsv")
    size, folder = lines_in(ratings, "lines"), inputs.file("fitted")
    yield from time_job(
        "evaluate", size, api=f"sumparts.evaluate({quoted(ratings)})", command=["evaluate", ratings]
    )
    yield from time_job(
        "fit",
        size,
        api=f"sumparts.fit({quoted(ratings)}, {quoted(folder)})",
        command=["fit", ratings, "-o", folder],
    )


def agreement(inputs: Inputs) -> Iterator[Row]:
    labels = inputs.labels()
    yield from time_job(
        "agreement",
        lines_in(labels, "lines"),
        api=f"from sumparts.annotation.agreement import agreement; agreement({quoted(labels)})",
        command=["agreement", labels],
        against=peer("krippendorff, alpha alone", "agreement", labels),
    )
