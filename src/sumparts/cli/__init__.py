"""The command line: a thin layer over the API. Each command imports only what it runs."""

import atexit
import gc
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from sumparts import __version__
from sumparts.cli import (
    annotating,
    building,
    concordance,
    discovering,
    embedding,
    rating,
    reproducing,
    scanning,
    scoring,
)
from sumparts.cli.ray_option import CommandWithRay
from sumparts.errors import SumpartsError, UsageError

log = logging.getLogger("sumparts")

app = typer.Typer(pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    scoring.score,
    scoring.explain,
    discovering.discover,
    scanning.scan,
    discovering.export,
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
    app.command(cls=CommandWithRay)(command)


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
    # Collecting cycles among the objects of imports, at the start and at the end, takes a tenth
    # of a short command.
    gc.set_threshold(100_000)
    atexit.register(_skip_last_collection)
    # Unwinding removes a half-written model, which the default action would leave behind.
    for stop in signal.Signals:
        # A hang-up that nohup ignores stays ignored.
        if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    # A stream that the caller has closed is None.
    for name, mode in [("stdin", "r"), ("stdout", "w"), ("stderr", "w")]:
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    code = run_command(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:  # Python would try once more on its way out, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = code or 1
    sys.exit(code)


def _skip_last_collection() -> None:
    # Triton, which comes with torch, would report each of its objects as a leak.
    if "triton" not in sys.modules:
        gc.freeze()


def run_command(arguments: list[str]) -> int:
    """The exit code: 0, 1 for bad data, or 2 for bad usage."""
    with _logging_to_stderr():
        try:
            return int(_parser()(arguments or ["--help"], "sumparts", standalone_mode=False) or 0)
        except typer.TyperException as error:
            log.error(f"{error.format_message()} See --help.")
            return error.exit_code
        except SumpartsError as error:
            log.error(error)
            return 2 if isinstance(error, UsageError) else 1
        except MemoryError:
            log.error("out of memory; give less input, or lower --dim or raise --min-count")
        except OSError as error:
            place = error.filename or "cannot write"
            log.error(f"{place}: {error.strerror}" if error.strerror else error)
        except UnicodeEncodeError as error:
            log.error(f"{error.object[-60:]!r} is not valid text; give it in UTF-8")
            return 2
        return 1


@cache
def _parser() -> Callable[..., int | None]:
    return typer.main.get_command(app)


@contextmanager
def _logging_to_stderr() -> Iterator[None]:
    handler, level = logging.StreamHandler(), log.level
    handler.setFormatter(logging.Formatter("sumparts: %(message)s"))
    logging.root.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
        log.setLevel(level)
