"""The rows of a virtual table, fetched a page at a time as they come on screen."""

from collections.abc import Callable


class Pages[Row]:
    def __init__(self, fetch: Callable[[slice], list[Row]], size: int, most: int) -> None:
        self._fetch, self._size, self._most = fetch, size, most
        self._kept: dict[int, list[Row]] = {}

    def clear(self) -> None:
        self._kept.clear()

    def row(self, at: int) -> Row | None:
        page, offset = divmod(at, self._size)
        if page not in self._kept:
            if len(self._kept) > self._most:
                self.clear()
            self._kept[page] = self._fetch(slice(page * self._size, (page + 1) * self._size))
        rows = self._kept[page]
        return rows[offset] if offset < len(rows) else None
