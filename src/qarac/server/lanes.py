"""Bounded queues for the library's work, so that a busy server refuses at once instead of stalling."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event
from typing import TypeVar

from fastapi import HTTPException, Request

from qarac.aliases import Progress
from qarac.server.activity import Activity
from qarac.server.messages import encoded
from qarac.server.replies import Reply

T = TypeVar("T")


class Lane:
    """Runs calls on `workers` threads, and holds at most `limit` of them, running or waiting."""

    def __init__(self, workers: int, limit: int, activity: Activity | None = None) -> None:
        self._pool = ThreadPoolExecutor(workers)
        self._free = limit  # Only the event loop touches it.
        self._activity = activity or Activity()

    async def run(self, work: Callable[[], T]) -> T:
        if not self._free:
            raise HTTPException(429, "The server is busy. Try again shortly.", {"Retry-After": "1"})
        self._free -= 1
        try:
            return await asyncio.wrap_future(self._pool.submit(work))
        finally:
            self._free += 1

    async def reply(self, work: Callable[[], object]) -> Reply:
        """Run a call, and encode its result on the same thread to keep the event loop free."""
        advised = replace(self._activity).advised  # Indexing may end before the call does.
        return await self.run(lambda: Reply(encoded(work(), advised)))

    async def reply_or_cancel(
        self, request: Request, task: str, work: Callable[[Progress], object]
    ) -> Reply:
        """Run long work as a task in `/activity`. Its progress callback raises once the client has gone."""
        cancelled = Event()

        def tracked() -> object:
            with self._activity.doing(task, cancelled) as progress:
                return work(progress)

        async def await_disconnect() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            cancelled.set()

        listener = asyncio.create_task(await_disconnect())
        try:
            return await self.reply(tracked)
        finally:
            listener.cancel()
