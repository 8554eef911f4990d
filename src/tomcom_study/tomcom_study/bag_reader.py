"""The serialized messages of a rosbag2, however it is stored, split and compressed.

`metadata.yaml` is not needed, since a recorder that was killed leaves none or a stale one.
"""

import re
import shutil
import weakref
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import yaml
from rosbags.interfaces import MessageDefinitionFormat
from rosbags.rosbag2 import Reader
from zstandard import ZstdDecompressor

from tomcom_ros.errors import InputError
from tomcom_study.mcap_reader import raw_messages, read_contents

SUFFIXES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"  # CDR begins with a zero

Key = tuple[str, str]  # a topic's full name, and that of its type


class Stored(NamedTuple):
    definition: str  # empty if the bag has none in the syntax of .msg files
    time: int
    data: bytes

    def cdr(self) -> bytes:
        if self.data.startswith(ZSTD_MAGIC):
            return ZstdDecompressor().decompressobj().decompress(self.data)
        return self.data


class McapFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    def counts(self) -> Counter[Key]:
        contents = read_contents(self.path)
        counts: Counter[Key] = Counter()
        for number, count in contents.counts.items():
            if (channel := contents.channels[number]).schema_id:
                counts[channel.topic, contents.schemas[channel.schema_id].name] += count
        return counts

    def messages(self, topic: str, type_name: str) -> Iterator[Stored]:
        for kind, _, message in raw_messages(self.path, topic):
            if kind.name == type_name:
                definition = kind.data if kind.encoding == "ros2msg" else b""
                yield Stored(definition.decode(errors="replace"), message.log_time, message.data)


class SqliteFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    def counts(self) -> Counter[Key]:
        with self._opened() as reader:
            each = (Counter({(c.topic, c.msgtype): c.msgcount}) for c in reader.connections)
            return sum(each, Counter())

    def messages(self, topic: str, type_name: str) -> Iterator[Stored]:
        with self._opened() as reader:
            wanted = [c for c in reader.connections if (c.topic, c.msgtype) == (topic, type_name)]
            for about, time, data in reader.messages(wanted) if wanted else ():
                is_msg = about.msgdef.format is MessageDefinitionFormat.MSG
                yield Stored(about.msgdef.data if is_msg else "", time, bytes(data))

    @cached_property
    def _plain(self) -> Path:
        if self.path.suffix != ".zstd":
            return self.path
        plain = Path(mkdtemp(), "bag.db3")
        weakref.finalize(self, shutil.rmtree, plain.parent)
        with self.path.open("rb") as source, plain.open("wb") as target:
            ZstdDecompressor().copy_stream(source, target)
        return plain

    @contextmanager
    def _opened(self) -> Iterator[Reader]:
        path = self.path
        try:
            with Reader(self._plain) as reader:
                yield reader
        except OSError as error:
            reason = error.strerror or "No such file"
            raise InputError(f"{path}: {reason}. Check the path.") from None
        except Exception as error:  # rosbags passes on the errors of whichever driver it uses
            raise InputError(
                f"{path}: this is damaged, or no sqlite3 bag. Check the path."
            ) from error


def bag_files(path: Path) -> list[McapFile | SqliteFile]:
    """A bag's files in their order, in which `_10` follows `_9`."""
    return [
        SqliteFile(file) if file.name.endswith((".db3", ".db3.zstd")) else McapFile(file)
        for file in (_files_in(path) if path.is_dir() else [path])
    ]


def _files_in(path: Path) -> list[Path]:
    # Where a file is there twice, its compression was interrupted: the plain one is whole.
    found = {
        file.name.removesuffix(".zstd"): file
        for suffix in reversed(SUFFIXES)
        for file in path.glob(f"*{suffix}")
    }
    if not found:
        raise InputError(
            f"{path}: there is no MCAP file here, and no sqlite3 file. Name a recording's folder."
        )
    for name in _listed(path / "metadata.yaml"):
        if name.removesuffix(".zstd") not in found:
            raise InputError(f"{path}: its file {name} is missing. Copy the whole bag.")
    return [found[name] for name in sorted(found, key=_padded)]


def _padded(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def _listed(metadata: Path) -> list[str]:
    with suppress(OSError, ValueError, yaml.YAMLError, KeyError, TypeError):
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        about = yaml.load(metadata.read_text(), loader)["rosbag2_bagfile_information"]
        names = [Path(name).name for name in about["relative_file_paths"]]
        return [name for name in names if name.endswith(SUFFIXES)]  # others were cut off
    return []
