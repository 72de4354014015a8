"""Reads a summary.csv, as the benchmarks write it or as a spreadsheet saves it again."""
import csv
import io
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

TIMES = ("time_us", "floor_us", "peer_us")
REQUIRED = ("id", "time_us", "floor_us", "peer", "peer_us")
USE_POINTS = "write decimals with a point, and no thousands separator"


class SummaryError(Exception):
    """One line that names the file and the cause."""


@dataclass(frozen=True)
class Row:
    id: str
    time_us: float
    floor_us: Optional[float]
    peer: str
    peer_us: Optional[float]
    bytes: Optional[int]

    @property
    def gigabytes_per_second(self):
        return self.bytes and self.bytes / self.time_us / 1000

    @property
    def of_floor(self):
        return self.floor_us and self.floor_us / self.time_us

    @property
    def speed_up(self):
        return self.peer_us and self.peer_us / self.time_us


def split_records(text, name):
    """The header, and each line below it that is not blank, as (place, cells). Titles above the header are skipped."""
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        lines = [(f"{name}, line {reader.line_num}", [cell.strip() for cell in cells]) for cells in reader]
        for index, (_, cells) in enumerate(lines):
            header = [re.sub(r"[ -]", "_", cell.lower()) for cell in cells]
            if len(set(header) & set(REQUIRED)) >= 2:
                return header, [line for line in lines[index + 1:] if any(line[1])]
    raise SummaryError(f"{name} has no header line with the columns {','.join(REQUIRED)}")


def ungrouped(text):
    """Drops a thousands separator where another mark shows that it is one, as in 2,170.6 and 2.170,6."""
    grouped = re.fullmatch(r"\d{1,3}([,.'\s])\d{3}(?!\1)[,.]\d+", text)
    return text.replace(grouped[1], "") if grouped else text


def named_records(text, name):
    header, lines = split_records(text, name)
    for column in (*REQUIRED, "bytes"):
        if header.count(column) > 1:
            raise SummaryError(f"{name} has the column {column} twice")
        if column in REQUIRED and column not in header:
            raise SummaryError(f"{name} has no column {column}")
    width = max(index for index, column in enumerate(header) if column) + 1
    for place, cells in lines:
        if any(cells[width:]):
            raise SummaryError(f"{place}: more cells than the header has; if these are decimal commas, {USE_POINTS}")
        record = dict(zip(header, cells + [""] * width))
        if record["id"].lower() not in ("total", "grand total", "average"):  # What a spreadsheet adds is no workload.
            if place == lines[-1][0] and len(cells) < width and not text.endswith("\n"):
                raise SummaryError(f"{place}: the file is cut off")
            yield place, record | {column: ungrouped(record[column]) for column in TIMES}


def check_decimal_commas(records):
    """34,801 has a decimal comma only if no time has a point, and another, such as 6,9112, can mean nothing else."""
    times = [(place, record[column]) for place, record in records for column in TIMES]
    commas = [(place, text) for place, text in times if "," in text]
    all_ambiguous = all(re.fullmatch(r"[1-9]\d{0,2},\d{3}", text) for _, text in commas)
    if commas and (all_ambiguous or any("." in text for _, text in times)):
        place, text = commas[0]
        raise SummaryError(f"{place}: '{text}' may have a decimal comma or a thousands separator; {USE_POINTS}")


def to_time(place, record, column):
    text = record[column]
    if not text:
        return None
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if "_" in text or not 0 < value < math.inf:
        raise SummaryError(f"{place}: {column} is '{text}', but must be a positive number; {USE_POINTS}")
    return value


def to_bytes(place, text):
    if not text:
        return None
    whole = re.fullmatch(r"(\d{1,18}|\d{1,3}(?:[,.'\s]\d{3}){1,5})(?:[.,]00?)?", text)
    if not whole:
        raise SummaryError(f"{place}: bytes is '{text}', but must be a whole number with all its digits")
    return int(re.sub(r"\D", "", whole[1]))


def to_row(place, record):
    for column in ("id", "time_us", "peer_us") if record["peer"] else ("id", "time_us"):
        if not record[column]:
            raise SummaryError(f"{place}: {column} is empty")
    time_us, floor_us, peer_us = (to_time(place, record, column) for column in TIMES)
    peer = " ".join(record["peer"].split())
    return Row(record["id"].lower(), time_us, floor_us, peer, peer_us, to_bytes(place, record.get("bytes")))


def read_summary(path):
    """The rows, in order. There is at least one, and no id comes twice."""
    try:
        records = list(named_records(Path(path).read_text(encoding="utf-8-sig"), path))
    except (UnicodeDecodeError, csv.Error):
        raise SummaryError(f"{path} is not CSV in UTF-8; save it as that") from None
    check_decimal_commas(records)
    rows = {}
    for place, record in records:
        row = to_row(place, record)
        if row.id in rows:
            raise SummaryError(f"{place}: {row.id} comes twice; keep one run in a file")
        rows[row.id] = row
    if not rows:
        raise SummaryError(f"{path} has no rows below its header")
    return list(rows.values())
