"""Screenshots of two dashboards, and two versions of the architecture diagram."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from pytest_mka.taskkit.charts import png, to_picture
from pytest_mka.taskkit.diagram import Node, arrow, caption
from pytest_mka.taskkit.paper import Paper
from recipes.incident_review.case import (
    API,
    BARS,
    DATABASES,
    DAY,
    FIRM,
    FIRST_BAR,
    INTERVAL,
    MINUTE,
    SERVICES,
    WORKERS,
    Case,
)

PALE, PANEL = "#d5d8de", "#1b1e24"
VERSIONS = ("Version 9, 12 January 2027", "Version 12, 3 May 2027")


def write_checkout_dashboard(case: Case, path: Path) -> None:
    titles = ("Error responses (% of requests, 5-minute intervals)", "Requests a minute")
    figure, (errors, traffic) = _dashboard(case, "Checkout / edge", titles, (3, 2))
    middles = np.arange(BARS) + 0.5
    errors.bar(middles, case.server_errors, 0.86, color="#e5484d", label="5xx", zorder=2)
    below = case.server_errors
    errors.bar(middles, case.client_errors, 0.86, below, color="#e8b93c", label="4xx", zorder=2)
    errors.set_ylim(0, 40)
    errors.yaxis.set_minor_locator(MultipleLocator(1))
    errors.legend(loc="upper right", facecolor=PANEL, labelcolor=PALE, framealpha=1)
    traffic.stairs(case.requests_a_minute, baseline=None, color="#62c073", linewidth=2.2, zorder=3)
    traffic.set(ylim=(1400, 3000), yticks=range(1400, 3001, 200))
    traffic.yaxis.set_minor_locator(MultipleLocator(100))
    path.write_bytes(png(to_picture(figure, 125)))


def write_database_dashboard(case: Case, random: Random, path: Path) -> None:
    names = random.sample(DATABASES, len(DATABASES))
    titles = [f"{name}: connections in use (% of pool)" for name in names]
    figure, panels = _dashboard(case, "Databases / pools", titles, (1, 1, 1))
    minutes = np.arange(BARS * INTERVAL + 1) - FIRST_BAR * INTERVAL
    for chain in case.chains:
        began = (case.changes[chain.worker].time - case.start) / MINUTE
        idle = random.randint(28, 44)
        top = random.randint(62, 72) if chain == case.healthy else 104
        turns = (began, random.randint(-3, -1), case.duration - 3, case.duration + 3)
        level = np.interp(minutes, turns, (idle, top, top, idle))
        used = (level + [random.gauss(0, 1.6) for _ in minutes]).clip(0, 100)
        axes = panels[names.index(chain.database)]
        axes.plot(minutes / INTERVAL + FIRST_BAR, used, color="#5aa7f0")
        axes.fill_between(minutes / INTERVAL + FIRST_BAR, used, color="#5aa7f0", alpha=0.15)
        axes.set_ylim(0, 108)
    path.write_bytes(png(to_picture(figure, 125)))


def write_diagrams(case: Case, random: Random, folder: Path) -> None:
    """Under names that do not say which is current."""
    versions = list(zip((case.on_old_diagram, case), VERSIONS, strict=True))
    for letter, (drawn, version) in zip("ab", random.sample(versions, 2), strict=True):
        picture = _diagram(drawn, version).image(dpi=140)
        (folder / f"architecture_{letter}.png").write_bytes(png(picture))


def _dashboard(
    case: Case, name: str, titles: Sequence[str], heights: Sequence[int]
) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(14, 9), facecolor="#101216")
    margins = {"left": 0.05, "right": 0.975, "top": 0.89, "bottom": 0.05, "hspace": 0.27}
    grid = figure.add_gridspec(len(titles), height_ratios=heights, **margins)  # type: ignore[arg-type]
    figure.text(0.015, 0.955, f"Dashboards / {name}", color="white", size=15)
    times = [f"{case.local(case.bar_time(bar)):%H:%M}" for bar in range(0, BARS + 1, 2)]
    span = f"{DAY} {times[0]} to {times[-1]}    Browser time (UTC{case.utc_offset:+03}:00)"
    frame = {"facecolor": PANEL, "edgecolor": "#454a54", "pad": 7}
    figure.text(0.97, 0.955, span, color=PALE, size=11, ha="right", bbox=frame)
    for row, title in enumerate(titles):
        axes = figure.add_subplot(grid[row], facecolor=PANEL, xlim=(0, BARS))
        axes.set_title(title, loc="left", color="white", size=12)
        axes.set_xticks(range(0, BARS + 1, 2), times)
        axes.xaxis.set_minor_locator(MultipleLocator(1))
        axes.tick_params(which="both", colors=PALE)
        axes.grid(color="#565c68")
        axes.grid(which="minor", color="#30343d")
        axes.set_axisbelow(True)
    return figure, figure.axes


def _diagram(case: Case, version: str) -> Paper:
    paper = Paper((340, 190))
    paper.text((10, 16), "Checkout: runtime dependencies", 17, bold=True)
    paper.text((330, 16), f"{FIRM} platform wiki", 10, align="right")
    paper.text((330, 182), version, 11, bold=True, align="right")
    nodes = {
        "clients": Node((24, 48), "Web and\nmobile apps", (28, 18), fill="#eeeeee"),
        "gateway": Node((24, 92), "edge-gateway", (28, 18), fill="#dcebfa"),
        API: Node((68, 92), API, (30, 22), fill="#dcebfa"),
        "cards": Node((68, 140), "Card acquirer\n(external)", (30, 18), fill="#eeeeee"),
    }
    columns = {"Services": (134, SERVICES), "Databases": (218, DATABASES), "Batch": (304, WORKERS)}
    for (title, (x, names)), fill in zip(
        columns.items(), ("#dcebfa", "#fdf0cf", "#e2f3df"), strict=True
    ):
        paper.box((x - 24, 28), (48, 128), weight=0.15, fill="#fafafa")
        caption(paper, (x, 33), title, 10, "#555555")
        for y, name in zip((52, 92, 132), names, strict=True):
            nodes[name] = Node(
                (x, y), name, (34, 20), "cylinder" if name in DATABASES else "rounded", fill
            )
    arrow(paper, nodes["clients"].bottom, nodes["gateway"].top)
    arrow(paper, nodes["gateway"].right, nodes[API].left)
    arrow(paper, nodes[API].bottom, nodes["cards"].top)
    for chain in case.chains:
        source = nodes[API].at(1, 0.6 * (SERVICES.index(chain.service) - 1))
        arrow(paper, source, nodes[chain.service].left, dashed=chain == case.queued)
        arrow(paper, nodes[chain.service].right, nodes[chain.database].left)
        arrow(paper, nodes[chain.worker].left, nodes[chain.database].right)
    for node in nodes.values():
        node.draw(paper, 10)
    for y, meaning in ((172, "Synchronous: the caller waits"), (181, "Queued: the caller goes on")):
        arrow(paper, (10, y), (32, y), dashed=meaning.startswith("Queued"))
        paper.text((36, y + 1.2), meaning, 10)
    return paper
