"""The pictures: swimlane process maps, scanned or photographed, and the growth chart."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from random import Random

from matplotlib.figure import Figure

from pytest_mka.taskkit import photo
from pytest_mka.taskkit.charts import png, to_picture
from pytest_mka.taskkit.diagram import Node, arrow, caption
from pytest_mka.taskkit.paper import Paper, Point, arc
from pytest_mka.taskkit.pen import Pen
from pytest_mka.taskkit.scan import scan_to_pdf
from recipes.workforce_plan.case import (
    AMENDED,
    ASSESSMENT,
    FIRM,
    PRODUCTS,
    QUARTERS,
    QUERIED,
    QUERIED_MINUTES,
    ROUTES,
    TEAMS,
    Case,
    Process,
)

SHEET, TOP, LANE, LEFT, RIGHT = (430.0, 236.0), 26, 54, 8, 422
SYSTEM = "#b9d3ea"
ISSUES = (("B", "9 Mar 2026"), ("C", "16 Nov 2026"))
QUESTIONS = {
    "Motor": {"exit": "Covered?", "option": "Total\nloss?", "loop": "Correct?"},
    "Home": {"exit": "Covered?", "option": "Proof\nmissing?", "loop": "Passed?"},
}


def write_motor_maps(case: Case, random: Random, folder: Path) -> None:
    """Two issues, under names that do not say which is current."""
    printed = case.as_printed.processes["Motor"]
    current, nodes = _map(printed, *ISSUES[1])
    pen, (x, y) = Pen(current, random), nodes[AMENDED].bottom
    pen.strike((x - 6, y - 3.6), 12)
    pen.write((x - 11, y + 7), f"{case.processes['Motor'].steps[AMENDED].minutes} min", 4)
    pen.write((x - 13, y + 13), "D.K. 8/12/26", 3)
    pages = random.sample([current, _map(_earlier(printed), *ISSUES[0])[0]], 2)
    for number, page in enumerate(pages, 1):
        scan_to_pdf([page], random, folder / f"motor_map_{number}.pdf")


def write_home_map(case: Case, random: Random, path: Path) -> None:
    paper, nodes = _map(case.processes["Home"], "E", "2 Nov 2026")
    pen, (x, y) = Pen(paper, random), nodes[QUERIED].top
    pen.write((x - 14, y - 9), "Could be", 3.2)
    pen.write((x - 12, y - 3), f"{QUERIED_MINUTES} min", 3.6)
    picture = photo.photograph(photo.on_desk(paper.image(118), random), random, tilt=0.012)
    path.write_bytes(photo.jpeg(picture, 62))


def write_growth_chart(case: Case, random: Random, path: Path) -> None:
    stretch = {p: [rate + random.randint(2, 4) for rate in case.growth[p]] for p in PRODUCTS}
    scenarios = random.sample([("Central", case.growth), ("Stretch", stretch)], 2)
    figure = Figure(figsize=(11, 5.6), layout="constrained")
    for axes, (name, growth) in zip(figure.subplots(1, 2), scenarios, strict=True):
        for product, shift, colour in zip(PRODUCTS, (-1, 1), ("#1f4e5f", "#e09f3e"), strict=True):
            places = [quarter + 0.19 * shift for quarter in QUARTERS]
            axes.bar(places, growth[product], 0.36, color=colour, label=product, zorder=2)
        axes.set_xticks(QUARTERS, [f"Q{quarter + 1} 2027" for quarter in QUARTERS])
        axes.set(title=f"{name} scenario", yticks=range(19), ylim=(0, 18))
        axes.set_ylabel("Growth on the same quarter of 2026 (%)")
        axes.grid(axis="y", color="#cfcfcf")
        axes.legend(ncols=2, loc="upper left", framealpha=1)
    figure.suptitle("New claims outlook, 2027", x=0.01, ha="left", weight="bold", size=14)
    figure.supxlabel(f"{FIRM}, actuarial pack, November 2026", x=0.99, ha="right", size=8)
    path.write_bytes(png(to_picture(figure)))


def _earlier(process: Process) -> Process:
    shares = {decision: share + 3 for decision, share in process.shares.items()}
    slower = process.retimed("M1", process.steps["M1"].minutes + 4)
    other = "M5" if process.returns_to == "M6" else "M6"
    return replace(slower, shares=shares, returns_to=other, automated="")


def _map(process: Process, issue: str, issued: str) -> tuple[Paper, dict[str, Node]]:
    paper, nodes = Paper(SHEET), _place(process)
    _frame(paper, process.product, issue, issued)
    first, *later = nodes.values()
    start, end = (first.left[0] - 11, first.centre[1]), (RIGHT - 8, later[-1].centre[1])
    arrow(paper, start, first.left)
    _event(paper, start, "New", 0.35)
    _event(paper, end, "Paid", 0.9)
    entries = [*(node.left for node in later), (end[0] - 3.5, end[1])]
    for node, (x, y) in zip(nodes.values(), entries, strict=True):
        arrow(paper, node.right, (x - 5.5, node.right[1]), (x - 5.5, y), (x, y))
    _branches(paper, process, nodes)
    for key, node in nodes.items():
        node.draw(paper, 8.5)
        if step := process.steps.get(key):
            paper.text(node.at(0, -0.58), key, 8.5, bold=True, align="centre")
            paper.text(node.at(0, 0.78), f"{step.minutes} min", 10, bold=True, align="centre")
    return paper, nodes


def _place(process: Process) -> dict[str, Node]:
    """One column each; a decision stands in the lane of the step before it."""
    nodes, x, team = {}, 49.0, ASSESSMENT
    for key in ROUTES[process.product]:
        step = process.steps.get(key)
        team = step.team if step else team
        centre = (x, TOP + LANE * (TEAMS.index(team) + 0.45))
        if step:
            fill = SYSTEM if key == process.automated else "#ffffff"
            nodes[key] = Node(centre, step.name.replace(" ", "\n"), (25, 22), fill=fill)
        else:
            question = QUESTIONS[process.product][key]
            nodes[key] = Node((x - 1, centre[1]), question, (23, 21), "diamond", "#fdf3d0")
        x += 35 if step else 39
    return nodes


def _branches(paper: Paper, process: Process, nodes: Mapping[str, Node]) -> None:
    route, shares = ROUTES[process.product], process.shares
    for decision, share in shares.items():
        x, y = nodes[decision].right
        caption(
            paper, (x + 3.6, y - 5.5), f"Yes\n{share if decision == 'option' else 100 - share}%"
        )
    x, y = nodes["exit"].bottom
    arrow(paper, (x, y), (x, y + 7))
    _event(paper, (x, y + 10.5), "Declined", 0.9)
    paper.text((x + 3, y + 4), f"No {shares['exit']}%", 9)
    option, skipped, join = (nodes[key] for key in route[route.index("option") :][:3])
    above = min(node.top[1] for node in (option, skipped, join)) - 8
    x, y = option.top
    arrow(paper, (x, y), (x, above), (join.top[0], above), join.top)
    paper.text((x + 2, y - 2.5), f"No {100 - shares['option']}%", 9)
    (x, y), target = nodes["loop"].bottom, nodes[process.returns_to].bottom
    arrow(paper, (x, y), (x, y + 11), (target[0], y + 11), target)
    paper.text((x + 2, y + 6), f"No {shares['loop']}%", 9)


def _event(paper: Paper, centre: Point, name: str, weight: float) -> None:
    paper.shape(arc(centre, 3.5), weight=weight, fill="#ffffff")
    caption(paper, (centre[0], centre[1] + 6), name, 8)


def _frame(paper: Paper, product: str, issue: str, issued: str) -> None:
    paper.text((LEFT, 18), f"{product} claims: from notification to payment", 17, bold=True)
    paper.text((RIGHT, 18), FIRM.upper(), 12, bold=True, align="right")
    for index, team in enumerate(TEAMS):
        top = TOP + LANE * index
        paper.box((LEFT, top), (RIGHT - LEFT, LANE), weight=0.45)
        paper.box((LEFT, top), (9, LANE), weight=0.45, fill="#e2e2e2")
        caption(paper, (LEFT + 4.5, top + LANE / 2), "\n".join(team.upper()), 10)
    for y, fill, meaning in ((201, "#ffffff", "a handler"), (214, SYSTEM, "the claims system")):
        Node((LEFT + 8, y), "", (16, 9), fill=fill).draw(paper)
        paper.text((LEFT + 19, y + 1), f"Step done by {meaning}", 10)
    notes = ["Times are means for one visit.", "Shares are of the claims that reach the decision."]
    paper.lines((110, 202), notes, 10)
    block = {"Map": f"PM-{product[0]}01", "Issue": issue, "Date": issued, "Process owner": "D.K."}
    for index, (label, value) in enumerate(block.items()):
        x = RIGHT - 34 * (len(block) - index)
        paper.box((x, 199), (34, 18), weight=0.35)
        paper.text((x + 2, 204), label, 8)
        paper.text((x + 2, 213), value, 12, bold=True)
