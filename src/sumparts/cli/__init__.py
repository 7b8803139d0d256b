"""The command line: a thin layer over the API. Each command imports only what it runs."""

import logging
import signal
import sys
from typing import Annotated

import typer

from sumparts import __version__
from sumparts.cli import (
    annotating,
    building,
    concordance,
    embedding,
    rating,
    reproducing,
    scoring,
    workflow,
)
from sumparts.errors import SumpartsError, UsageError

app = typer.Typer(pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    scoring.score,
    scoring.explain,
    workflow.discover,
    workflow.scan,
    workflow.export,
    concordance.concordance,
    building.build,
    rating.evaluate,
    rating.fit,
    reproducing.reproduce,
    building.candidates,
    building.hypernyms,
    embedding.embed,
    annotating.agreement,
    annotating.serve,
):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"sumparts {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """Tell how literal a noun phrase is, from 0 (idiomatic) to 1.

    Example: sumparts score "couch potato" "bus stop"
    """


def main() -> None:
    logging.basicConfig(format="sumparts: %(message)s")
    logging.getLogger("sumparts").setLevel(logging.INFO)
    # Unwinding removes a half-written model, which the default action would leave behind.
    for stop in signal.Signals:
        # A hang-up that nohup ignores stays ignored.
        if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], "sumparts", standalone_mode=False))
    except typer.TyperException as error:
        print(f"sumparts: {error.format_message()} See --help.", file=sys.stderr)
        sys.exit(error.exit_code)
    except SumpartsError as error:
        print(f"sumparts: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        sys.exit("sumparts: out of memory; lower --dim or raise --min-count")
    except OSError as error:
        sys.exit(f"sumparts: {error}")
