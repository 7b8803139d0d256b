"""Progress bars on standard error. They show only on a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[float], None]


@contextmanager
def progress_bar(
    description: str, total: float | None, unit: str, *, quiet: bool = False
) -> Iterator[Advance]:
    """Show a bar with rate and time left, and yield the function that moves it."""
    from rich import filesize, progress
    from rich.console import Console
    from rich.text import Text

    class RateColumn(progress.ProgressColumn):
        def render(self, task: progress.Task) -> Text:
            speed = task.speed or 0.0
            scale, prefix = filesize.pick_unit_and_suffix(int(speed), ["", "k", "M", "G"], 1000)
            return Text(f"{speed / scale:.1f}{prefix} {unit}/s")

    console = Console(stderr=True)
    with progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        RateColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=quiet or not console.is_terminal,
    ) as bars:
        task = bars.add_task(description, total=total)
        yield lambda amount: bars.advance(task, amount)
