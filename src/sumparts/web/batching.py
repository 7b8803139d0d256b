"""Scoring one phrase costs nearly as much as scoring a hundred, so waiting requests go together."""

import asyncio
from dataclasses import dataclass, field

from sumparts.api.model import Model
from sumparts.records import Method, Score


@dataclass
class Batcher:
    """A batch is whatever arrived while the one before was scored, so no request waits idly."""

    model: Model
    method: Method
    _waiting: list[tuple[str, asyncio.Future[Score]]] = field(default_factory=list)
    _worker: asyncio.Task[None] | None = None

    async def score(self, phrase: str) -> Score:
        answer: asyncio.Future[Score] = asyncio.get_running_loop().create_future()
        self._waiting.append((phrase, answer))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await asyncio.shield(answer)

    async def _work(self) -> None:
        while self._waiting:
            (phrases, answers), self._waiting = zip(*self._waiting, strict=True), []
            try:
                scores = await asyncio.to_thread(self.model.score_many, phrases, self.method)
            except Exception as error:
                for answer in answers:
                    answer.set_exception(error)
            else:
                for answer, row in zip(answers, scores.iter_rows(named=True), strict=True):
                    answer.set_result(Score(**row))
