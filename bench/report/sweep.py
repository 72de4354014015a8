"""A sweep, whose ids are CALL.TYPE.SHAPE: its medians and worst cases, and a heat map of its shares of the floor."""
from collections.abc import Iterator
from statistics import median

from chart import STYLE, rectangle, text
from summary import Row, SummaryError
from tables import run_table

Case = tuple[str, str, str]

WORST = 12
LEFT, TOP, CELL, PITCH, GAP = 132, 62, 30, 15, 8
# From a quarter of the floor or less up to all of it. They differ in lightness too, and black is legible on each.
SHADES = ((0.25, "#f0883e"), (0.5, "#fbd3a6"), (0.75, "#dbe9f9"), (float("inf"), "#8ebcf5"))


def shares_of(rows: list[Row]) -> dict[Case, float]:
    shares = {}
    for row in rows:
        if row.id.count(".") != 2 or not row.of_floor:
            raise SummaryError(f"{row.id} is no case of a sweep, which has an id such as copy.u8.4k and a floor")
        call, pixel, shape = row.id.split(".")
        shares[call, pixel, shape] = row.of_floor
    return shares


def in_order(shares: dict[Case, float], part: int) -> list[str]:
    return list(dict.fromkeys(case[part] for case in shares))


def median_of(shares: dict[Case, float], shape: str) -> float:
    return median(share for case, share in shares.items() if case[2] == shape)


def sweep_tables(rows: list[Row]) -> str:
    shares = shares_of(rows)
    medians = ", ".join(f"{shape} {median_of(shares, shape):.0%}" for shape in in_order(shares, 2))
    worst = sorted(rows, key=lambda row: row.of_floor or 0)[:WORST]
    losses = [row for row in rows if row.speed_up and row.speed_up < 1]
    parts = [f"Median share of the floor in {len(rows)} cases: {medians}", "Furthest from the floor:", run_table(worst)]
    if losses:
        parts += ["Slower than the peer:", run_table(losses)]
    return "\n\n".join(parts)


def cells(shares: dict[Case, float], calls: list[str], pixels: list[str], shape: str, left: int) -> Iterator[str]:
    yield text(left, 40, f"{shape}: median {median_of(shares, shape):.0%}", "title")
    for x, pixel in zip(range(left, left + CELL * len(pixels), CELL), pixels):
        yield text(x + CELL / 2, TOP - 5, pixel, "quiet", "middle")
        for y, call in zip(range(TOP, TOP + PITCH * len(calls), PITCH), calls):
            if share := shares.get((call, pixel, shape)):
                shade = next(index for index, (below, _) in enumerate(SHADES) if share < below)
                yield rectangle(x, y, CELL - 1, PITCH - 1, f"s{shade}")
                yield text(x + CELL / 2, y + 11, f"{100 * share:.0f}", "cell", "middle")


def heat_map(rows: list[Row]) -> str:
    shares = shares_of(rows)
    calls, pixels, shapes = (in_order(shares, part) for part in range(3))
    panel = max(CELL * len(pixels), 4 * CELL) + GAP
    width, height = max(LEFT + panel * len(shapes), 420), TOP + PITCH * len(calls) + 10
    shades = " ".join(f".s{index} {{ fill: {colour} }}" for index, (_, colour) in enumerate(SHADES))
    title = "Percent of the memory floor, by call, type of pixel and shape"
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">',
        f"<title>{title}</title>",
        f"<style>{STYLE}{shades} text.cell {{ fill: #1f2328 }}</style>",
        rectangle(0, 0, width, height, "page"),
        text(8, 18, title, "title"),
        *(text(8, TOP + PITCH * index + 11, call) for index, call in enumerate(calls)),
        *(cell for index, shape in enumerate(shapes)
          for cell in cells(shares, calls, pixels, shape, LEFT + panel * index)),
        "</svg>\n",
    ])
