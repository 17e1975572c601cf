"""What a process keeps in memory to save time. Every cache is bounded in bytes and safe to share between threads."""

import sys
import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

MEGABYTE = 2**20
ENTRY_BYTES = 500  # of the key and the bookkeeping around each item

Item = TypeVar("Item")
Owner = TypeVar("Owner")


class ByteCache(Generic[Item]):
    """The most recently used items that fit in `limit` bytes. An item that is larger than that stays there alone.

    `bytes_of` is asked once, when an item is put in. None is never an item: it means that the key is missing.
    """

    def __init__(self, limit: int, bytes_of: Callable[[Item], int]) -> None:
        self.limit = limit
        self._items: LRUCache[Hashable, Item] = LRUCache(limit, lambda item: min(bytes_of(item) + ENTRY_BYTES, limit))
        self._lock = threading.Lock()

    @property
    def used(self) -> float:
        return self._items.currsize

    def get(self, key: Hashable) -> Item | None:
        with self._lock:
            return self._items.get(key)

    def put(self, key: Hashable, item: Item) -> None:
        with self._lock:
            self._items[key] = item

    def fetch(self, key: Hashable, make: Callable[[], Item]) -> Item:
        """The item under the key, made if it is missing. Other threads do not wait while it is made."""
        item = self.get(key)
        if item is None:
            item = make()
            self.put(key, item)
        return item

    def make_room(self, size: int) -> None:
        """Frees memory before a large item is built."""
        with self._lock:
            while self._items and self._items.currsize + size > self.limit:
                self._items.popitem()

    def drop_where(self, is_needless: Callable[[Any], bool]) -> None:
        """`is_needless` is given each key."""
        with self._lock:
            for key in list(filter(is_needless, self._items)):
                del self._items[key]

    def clear(self) -> None:
        with self._lock:
            self._items.clear()


def cached(limit: int) -> Callable[[Callable[..., Item]], Callable[..., Item]]:
    """Keeps a function's results by its positional arguments. For texts and other values that hold little else."""

    def decorate(function: Callable[..., Item]) -> Callable[..., Item]:
        calls: ByteCache[tuple[Any, ...]] = ByteCache(limit, lambda call: sum(map(sys.getsizeof, call)))

        @wraps(function)
        def recall(*arguments: Hashable) -> Item:
            return calls.fetch(arguments, lambda: (function(*arguments), *arguments))[0]

        return recall

    return decorate


def kept_with_argument(function: Callable[[Owner], Item]) -> Callable[[Owner], Item]:
    """Keeps a function's result on its argument, so that the two leave memory together."""
    name = f"{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def recall(owner: Owner) -> Item:
        kept: dict[str, Any] = vars(owner)
        if name not in kept:
            kept.setdefault(name, function(owner))
        return kept[name]

    return recall
