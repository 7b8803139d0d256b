"""`--ray [ADDRESS]`. Typer has no option whose value may be left out."""

import re
from typing import Any

from typer.core import TyperCommand

_ADDRESS = re.compile(r"auto|local|ray://.+|[\w.\[\]:-]+:\d+")


class CommandWithRay(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """In `--ray corpus/`, the folder is no address."""
        following = [*args[1:], ""]
        filled = [
            "--ray=local" if word == "--ray" and not _ADDRESS.fullmatch(after) else word
            for word, after in zip(args, following, strict=False)
        ]
        return super().parse_args(ctx, filled)
