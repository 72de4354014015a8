"""A run as an SVG: for each workload, a bar for its share of the floor and one for its speed-up."""
import math
from html import escape

WIDTH, TOP, PITCH, BAR = 880, 62, 17, 11
# Where each column is anchored, and how wide the two panels are.
NAME_X, TIME_X, FLOOR_X, SPEED_X, PEER_X = 14, 268, 286, 496, 728
FLOOR_WIDTH, SPEED_WIDTH = 150, 184

# It has its own background, so it stays legible on a page whose theme is not the system's.
STYLE = """
text { font: 11px system-ui, Helvetica, Arial, sans-serif; fill: #1f2328 }
.title { font-weight: 600 } .quiet { fill: #59636e }
.page { fill: #ffffff } .stripe { fill: #f3f5f7 } line { stroke: #c8d0d8 }
.floor { fill: #6e8094 } .win { fill: #0969da } .loss { fill: #d1570a }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .quiet { fill: #9ba4ae }
  .page { fill: #0d1117 } .stripe { fill: #171d25 } line { stroke: #3d444d }
  .floor { fill: #8496aa } .win { fill: #4493f8 } .loss { fill: #f0883e }
}
"""


def text(x, y, words, kind="", anchor="start"):
    style = f' class="{kind}"' if kind else ""
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}"{style}>{escape(words)}</text>'


def rectangle(x, y, width, height, kind):
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" class="{kind}"/>'


def bar(start, end, top, kind, label):
    yield rectangle(min(start, end), top + (PITCH - BAR) // 2, abs(end - start), BAR, kind)
    yield text(max(start, end) + 4, top + 12, label)


def tick(x, bottom, label):
    yield f'<line x1="{x:.1f}" y1="{TOP - 3}" x2="{x:.1f}" y2="{bottom}"/>'
    yield text(x, TOP - 8, label, "quiet", "middle")


def shapes(rows):
    bottom = TOP + PITCH * len(rows)
    widest_share = max(1, *(row.of_floor or 0 for row in rows))
    # A logarithmic axis, on which half as fast is as long as twice as fast.
    doublings = [math.log2(row.speed_up) for row in rows if row.speed_up]
    low, high = math.floor(min([0, *doublings])), math.ceil(max([1, *doublings]))

    def floor_x(share):
        return FLOOR_X + FLOOR_WIDTH * share / widest_share

    def speed_x(ratio):
        return SPEED_X + SPEED_WIDTH * (math.log2(ratio) - low) / (high - low)

    for top in range(TOP, bottom, 2 * PITCH):
        yield rectangle(6, top, WIDTH - 12, PITCH, "stripe")
    yield text(NAME_X, 22, "Workload", "title")
    yield text(TIME_X, 22, "Time (us)", "title", "end")
    yield text(FLOOR_X, 22, "Share of the memory floor", "title")
    yield text(FLOOR_X, 36, "100% only moves the bytes", "quiet")
    yield text(SPEED_X, 22, "Speed-up over the fastest peer", "title")
    yield text(SPEED_X, 36, "Left of 1x is a loss", "quiet")
    yield text(PEER_X, 22, "Peer", "title")
    for share in (0, 0.5, 1):
        yield from tick(floor_x(share), bottom, f"{share:.0%}")
    for power in range(low, high + 1):
        if power % math.ceil((high - low) / 6) == 0:
            yield from tick(speed_x(2**power), bottom, f"{2**power:g}x")

    for top, row in zip(range(TOP, bottom, PITCH), rows):
        yield text(NAME_X, top + 12, row.id)
        yield text(TIME_X, top + 12, f"{row.time_us:.1f}", anchor="end")
        if row.of_floor:
            yield from bar(FLOOR_X, floor_x(row.of_floor), top, "floor", f"{row.of_floor:.0%}")
        if row.speed_up:
            kind = "win" if row.speed_up >= 1 else "loss"
            yield from bar(speed_x(1), speed_x(row.speed_up), top, kind, f"{row.speed_up:.2f}x")
        yield text(PEER_X, top + 12, row.peer or "none", "quiet")


def chart(rows):
    height = TOP + PITCH * len(rows) + 10
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}">',
        "<title>Each workload's time, share of the memory floor, and speed-up over the fastest peer</title>",
        f"<style>{STYLE}</style>",
        rectangle(0, 0, WIDTH, height, "page"),
        *shapes(rows),
        "</svg>\n",
    ])
