"""Whether cost stays linear: a million rows through `score -i`, and a 50 MB line through `scan`,
each beside a quarter of it.

    python benchmarks/large_inputs.py TEXT
"""

import sys
import tempfile
from pathlib import Path

import polars as pl
import xlsxwriter
from measuring import data_folder, run_process, show

import sumparts
from sumparts.formats.streams import read_text

COMMAND = [sys.executable, "-m", "sumparts"]
ROWS, CHARACTERS = 1_000_000, 50_000_000


def write_table(path: Path, share: float) -> None:
    keys = sumparts.load("en").store.phrases["key"]
    phrases = keys.sample(int(ROWS * share), with_replacement=True, seed=0).to_frame("phrase")
    table = phrases.with_row_index("id").with_columns(note=pl.lit("slow, dull"))
    if path.suffix == ".csv":
        table.write_csv(path)
        return
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([table.columns, *table.iter_rows()]):
            sheet.write_row(number, 0, row)


def write_line(path: Path, share: float) -> None:
    text, size = " ".join("".join(read_text(data_folder())).split()), int(CHARACTERS * share)
    path.write_text(((text + " ") * (size // len(text) + 1))[:size], encoding="utf-8")


def main() -> None:
    cases = [
        ("rows.csv", write_table, ["score", "-i"]),
        ("rows.xlsx", write_table, ["score", "-i"]),
        ("line.txt", write_line, ["scan"]),
    ]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, write, command in cases:
            path, runs = Path(folder, name), []
            for share in (0.25, 1):
                write(path, share)
                runs.append(run_process(*COMMAND, *command, path, "--format", "csv"))
            (quarter, _, _), (seconds, megabytes, _) = runs
            rows.append(
                {"input": name, "seconds": seconds, "MB": megabytes, "growth": seconds / quarter}
            )
    show(rows)


if __name__ == "__main__":
    main()
