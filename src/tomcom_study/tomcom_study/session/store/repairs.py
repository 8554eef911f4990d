"""Repairing a recording that was cut off, or that an older tomcom made."""

import filecmp
import shutil
from heapq import merge
from pathlib import Path
from typing import Any

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.topics import Topic
from tomcom_study.recording.bag_writer import FILE_NAME, close_cut_file, own_files
from tomcom_study.recording.mcap_reader import McapReader
from tomcom_study.recording.reader import JOURNALLED, Recording, identity
from tomcom_study.recording.upgrading import upgrade_file
from tomcom_study.session.store.bags import Message, write_bag

ORIGINALS = "cut-off"


def repair(folder: Path, out: Path) -> int:
    """Write a closed copy of the bag to `out`. Returns how many messages came from journals."""
    bag = Recording(folder).bag
    if bag.files and not own_files(folder):
        raise InputError(f"{folder}: there is no {FILE_NAME}. Name a tomcom recording's folder.")
    for file in own_files(folder):
        close_cut_file(Path(shutil.copyfile(file, out / file.name)))
    for file in own_files(out):
        upgrade_file(file)
    copy = Recording(out, mended=False) if own_files(out) else None

    def lacking(topic: Topic[Any]) -> list[Message]:
        recorded = set(map(identity, copy.read(topic) if copy else ()))
        journalled = Journal(folder, topic).read_new()
        return [(topic, each) for each in journalled if identity(each) not in recorded]

    # Unlike a sort, this keeps each topic's order where the clock was set back.
    missing = list(merge(*map(lacking, JOURNALLED), key=lambda each: each[1].stamp))
    write_bag(out, missing, ahead=copy.bag.ahead if copy else 0, cut=bag.cut)
    return len(missing)


def keep_original(folder: Path) -> None:
    """Copy a cut-off file to `cut-off/`, before a recorder closes it and goes on with the bag."""
    for file in own_files(folder):
        if McapReader(file).closed:
            continue
        (kept := folder / ORIGINALS).mkdir(exist_ok=True)
        if not any(filecmp.cmp(file, each, shallow=False) for each in kept.iterdir()):
            shutil.copy2(file, kept / f"{len(list(kept.iterdir())) + 1}.mcap")
