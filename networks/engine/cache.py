"""A thread-safe store of the most recently used things, bounded by their bytes."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, Protocol, TypeVar

OVERHEAD = 2000  # bytes of Python objects around each item


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Item = TypeVar("Item", bound=Sized)


class ByteCache(Generic[Item]):
    def __init__(self, limit: int) -> None:
        self.limit, self.used = limit, 0
        self._items: OrderedDict[Hashable, tuple[Item, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Item | None:
        with self._lock:
            if key not in self._items:
                return None
            self._items.move_to_end(key)
            return self._items[key][0]

    def put(self, key: Hashable, item: Item) -> None:
        """The newest item stays even if it alone passes the limit."""
        size = item.nbytes + OVERHEAD
        with self._lock:
            self.used -= self._items.pop(key, (None, 0))[1]
            self._evict(size)
            self._items[key] = item, size
            self.used += size

    def make_room(self, size: int) -> None:
        with self._lock:
            self._evict(size)

    def _evict(self, size: int) -> None:
        while self._items and self.used + size > self.limit:
            self.used -= self._items.popitem(last=False)[1][1]
