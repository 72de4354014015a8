"""Tables of one run, or of two. They line up in a terminal, and are Markdown too."""
from statistics import geometric_mean

# Runs of the same code differ by up to 2%.
NOISE = 0.03


def cell(value, form):
    return form.format(value) if value else ""


def time_cell(microseconds):
    return cell(microseconds, "{:.2f}")


def lay_out(columns, lines):
    """`columns` maps each title to its alignment, < or >."""
    widths = [max(map(len, cells)) for cells in zip(columns, *lines)]
    sides = columns.values()
    rule = ["-" * (width - 1) + (":" if side == ">" else "-") for side, width in zip(sides, widths)]
    return "\n".join(
        "| " + " | ".join(f"{text:{side}{width}}" for text, side, width in zip(cells, sides, widths)) + " |"
        for cells in (columns, rule, *lines))


def run_table(rows):
    columns = {"Workload": "<", "Time (us)": ">", "GB/s": ">", "Of floor": ">", "Fastest peer": "<", "Peer (us)": ">",
               "Speed-up": ">"}
    lines = [(row.id, time_cell(row.time_us), cell(row.gigabytes_per_second, "{:.0f}"), cell(row.of_floor, "{:.0%}"),
              row.peer, time_cell(row.peer_us), cell(row.speed_up, "{:.2f}x")) for row in rows]
    note = "" if any(row.bytes for row in rows) else "\n\nGB/s needs the column bytes, which this summary lacks."
    return lay_out(columns, lines) + note


def verdict(old, new):
    if not old or not new:
        return "only in old" if old else "only in new"
    if old.bytes and new.bytes and old.bytes != new.bytes:
        return "other size"
    change = new.time_us / old.time_us - 1
    return "slower" if change > NOISE else "faster" if change < -NOISE else ""


def comparison_table(old_rows, new_rows):
    olds, news = ({row.id: row for row in rows} for rows in (old_rows, new_rows))
    lines, ratios = [], []
    for name in {**news, **olds}:
        old, new = olds.get(name), news.get(name)
        word = verdict(old, new)
        change = ""
        if word in ("slower", "faster", ""):
            ratios.append(new.time_us / old.time_us)
            change = f"{ratios[-1] - 1:+.1%}"
        lines.append((name, time_cell(old and old.time_us), time_cell(new and new.time_us), change, word))

    words = [line[-1] for line in lines]
    total = "The runs have no workload in common."
    if ratios:
        total = (f"{words.count('faster')} faster, {words.count('slower')} slower, "
                 f"{words.count('')} within {NOISE:.0%}. "
                 f"The geometric mean of the times changed by {geometric_mean(ratios) - 1:+.1%}.")
    columns = {"Workload": "<", "Old (us)": ">", "New (us)": ">", "Change": ">", "Verdict": "<"}
    return f"{lay_out(columns, lines)}\n\n{total}"
