"""Time every feature through the API, the command line and HTTP, beside its fastest peer.

Each run is a new process, so its time includes starting Python, importing and loading.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from measuring import show
from timing import corpora, intake, limits, queries, ratings, serving, training
from timing.inputs import SIZES, Inputs
from timing.running import Row

FEATURES = {
    "start": queries.start,
    "score": queries.score,
    "explain": queries.explain,
    "scan": queries.scan,
    "encoder": queries.encoder,
    "vectors": queries.vectors,
    "http": serving.http,
    "review": serving.review,
    "intake": intake.intake,
    "candidates": corpora.candidates,
    "hypernyms": corpora.hypernyms,
    "build": corpora.build,
    "discover": corpora.discover,
    "concordance": corpora.concordance,
    "ratings": ratings.evaluate_and_fit,
    "agreement": ratings.agreement,
    **training.FEATURES,
    **limits.FEATURES,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("features", nargs="*", metavar="FEATURE", help=", ".join(FEATURES))
    parser.add_argument("--size", choices=SIZES, help="only this one")
    parser.add_argument("--keep", type=Path, help="a folder in which inputs outlast the run")
    parser.add_argument(
        "--whole", action="store_true", help="let gensim train to the end, and compare on MEN"
    )
    options = parser.parse_intermixed_args()
    if unknown := set(options.features) - set(FEATURES):
        parser.error(f"{min(unknown)} is no feature; use {', '.join(FEATURES)}")
    # These would keep gensim's BLAS from choosing its best code.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.features or FEATURES:
            for size in [options.size] if options.size else SIZES:
                inputs = Inputs(options.data, options.keep or Path(scratch), size, options.whole)
                for row in FEATURES[name](inputs):
                    print(row, file=sys.stderr)
                    rows.append(row)
    show([row.record() for row in rows])


if __name__ == "__main__":
    main()
