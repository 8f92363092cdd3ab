"""What every map and site plan carries."""

from pytest_mka.taskkit.paper import INK, Paper, Point


def north_arrow(paper: Paper, tip: Point) -> None:
    x, y = tip
    paper.shape([(x, y), (x - 2.5, y + 9), (x, y + 7)], fill=INK)
    paper.shape([(x, y), (x + 2.5, y + 9), (x, y + 7)], fill="#ffffff")
    paper.text((x, y - 1), "N", 9, bold=True, align="centre")


def scale_bar(paper: Paper, at: Point, metres: int, scale: float, parts: int) -> None:
    """`scale` is millimetres on the paper to a metre on the ground."""
    (x, y), step = at, metres * scale / parts
    for part in range(parts):
        paper.box((x + part * step, y), (step, 1.6), fill="#ffffff" if part % 2 else INK)
        paper.text((x + part * step, y + 5), f"{metres * part // parts}", 8, align="centre")
    paper.text((x + parts * step, y + 5), f"{metres} m", 8, align="centre")
