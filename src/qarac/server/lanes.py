"""Bounded queues for the library's work, so that a busy server refuses at once instead of stalling."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import HTTPException

from qarac.server.replies import Reply

T = TypeVar("T")


class Lane:
    """Runs calls on `workers` threads, and holds at most `limit` of them, running or waiting."""

    def __init__(self, workers: int, limit: int) -> None:
        self._pool = ThreadPoolExecutor(workers)
        self._free = limit  # Only the event loop touches it.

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
        return await self.run(lambda: Reply(work()))
