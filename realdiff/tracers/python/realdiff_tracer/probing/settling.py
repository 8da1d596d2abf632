"""Runs what a call has left to be run: a coroutine, an iterator or a context manager."""

import contextlib
import inspect
import io
from collections.abc import AsyncIterator, Iterator
from itertools import islice
from typing import Any

MOST_ITEMS = 200


def settling_of(result: Any) -> str:
    if inspect.iscoroutine(result):
        return "coroutine"
    if isinstance(result, AsyncIterator):
        return "async iterator"
    if isinstance(result, contextlib._GeneratorContextManager):
        return "context"
    return "iterator" if isinstance(result, Iterator) and not isinstance(result, io.IOBase) else ""


def settled(result: Any, settling: str) -> Any:
    if settling == "iterator":
        return list(islice(result, MOST_ITEMS))
    if settling == "context":
        with result as entered:
            return entered
    if settling:
        import asyncio

        return asyncio.run(result if settling == "coroutine" else _collected(result))
    return result


async def _collected(iterator: AsyncIterator[Any]) -> list[Any]:
    items = []
    async for item in iterator:
        items.append(item)
        if len(items) == MOST_ITEMS:
            break
    return items
