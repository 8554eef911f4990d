"""CSV files that statistics programs and spreadsheets both read rightly, and their dictionary."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import yaml

from tomcom_ros.files.writing import write_file

FORMULA = ("=", "+", "-", "@")
NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")  # which is no formula
ENDS = {"_low": "Lower", "_high": "Upper"}


def write_csv(table: pd.DataFrame, path: Path, digits: int = 10) -> None:
    safe = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]):
        safe[name] = table[name].map(_as_text)
    text = safe.to_csv(index=False, float_format=f"%.{digits}g", lineterminator="\r\n")
    write_file(path, csv_bytes(text))


def csv_bytes(text: str) -> bytes:
    # Without a byte-order mark, Excel takes UTF-8 for the local code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def _as_text(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(FORMULA):
        return cell if NEGATIVE_NUMBER.fullmatch(cell) else f"'{cell}"
    return cell


def write_tables(tables: Mapping[str, pd.DataFrame], folder: Path, simulated: bool) -> None:
    """Each table as NAME.csv, and `dictionary.csv`, which explains every column."""
    write_with_dictionary(with_simulated(tables, simulated), folder)


def with_simulated(tables: Mapping[str, pd.DataFrame], simulated: bool) -> dict[str, pd.DataFrame]:
    return {name: table.assign(simulated=simulated) for name, table in tables.items()}


def write_with_dictionary(
    tables: Mapping[str, pd.DataFrame], folder: Path, digits: int = 10
) -> None:
    meanings = yaml.safe_load(Path(__file__).with_name("dictionary.yaml").read_text("utf-8"))
    entries = [
        (f"{name}.csv", column, _meaning(meanings["all"] | meanings[name], column))
        for name, table in tables.items()
        for column in ["", *table.columns]
    ]
    dictionary = pd.DataFrame(entries, columns=["file", "column", "meaning"])
    for name, table in {**tables, "dictionary": dictionary}.items():
        write_csv(table, folder / f"{name}.csv", digits)


def _meaning(meanings: Mapping[str, str], column: str) -> str:
    for end, side in ENDS.items():
        if column.endswith(end) and column not in meanings:
            of = column.removesuffix(end)
            return f"{side} end of the 95% interval of {of}, from resampling participants."
    return meanings[column or "each row"]
