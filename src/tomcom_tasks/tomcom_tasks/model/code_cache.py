"""numba's cache of compiled code, with checksums. numba itself would run damaged machine code."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime.nrt import rtsys

from tomcom_ros.files.cache import is_intact, seal


class CheckedCache(FunctionCache):
    """What is damaged is compiled again, and what cannot be saved is used all the same.

    Raises `RuntimeError` if numba finds no writable folder.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        name, stamp = f"{self._impl.filename_base}.checked", self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, name, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Cached code needs only numba's runtime. numba would import its compiler, and SciPy."""
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


class _CheckedFiles(IndexDataCacheFile):
    """Code is stored with its key, since an index may point at a file that was never replaced."""

    def save(self, key: Any, data: Any) -> None:
        super().save(key, ((self._version, self._source_stamp, key), data))

    def load(self, key: Any) -> Any:
        label, data = super().load(key) or (None, None)
        return data if label == (self._version, self._source_stamp, key) else None

    def _load_index(self) -> Any:
        return super()._load_index() if is_intact(Path(self._index_path)) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if is_intact(Path(self._data_path(name))) else None

    @contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[Any]:
        with super()._open_for_write(filepath) as draft:
            yield draft
            draft.flush()
            seal(Path(draft.name), Path(filepath).name)
