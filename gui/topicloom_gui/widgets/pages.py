"""The rows of a virtual table, fetched a page at a time as they come on screen."""

from collections.abc import Callable
from functools import lru_cache


class Pages[Row]:
    def __init__(self, fetch: Callable[[slice], list[Row]], size: int, most: int) -> None:
        self._size = size
        self._page = lru_cache(most)(lambda page: fetch(slice(page * size, (page + 1) * size)))
        self.clear = self._page.cache_clear

    def row(self, at: int) -> Row | None:
        page, offset = divmod(at, self._size)
        rows = self._page(page)
        return rows[offset] if offset < len(rows) else None
