"""The examiner's marks on a copy of the plan."""

from dataclasses import dataclass

from PIL import Image

from pytest_mka.taskkit.paper import Paper, Point, arc
from recipes.floor_plan_review import layout
from recipes.floor_plan_review.case import Case
from recipes.floor_plan_review.plan import Plan

COLOURS = {True: "#17693a", False: "#c01818"}


@dataclass(frozen=True)
class _Marker:
    plan: Plan
    case: Case
    labelled: bool

    def label(self, clause: str, at: Point, words: str) -> None:
        if self.labelled:
            colour = COLOURS[self.case.complies[clause]]
            self.plan.paper.text(
                self.plan.at(at), f"{clause}: {words}", 11, bold=True, colour=colour
            )

    def dimension(self, clause: str, *ends: Point) -> None:
        paper, colour = self.plan.paper, COLOURS[self.case.complies[clause]]
        paper.line(*map(self.plan.at, ends), weight=0.6, colour=colour)
        for x, y in map(self.plan.at, ends):
            paper.line((x - 1.2, y + 1.2), (x + 1.2, y - 1.2), weight=0.6, colour=colour)


def marked_up_plan(case: Case, labelled: bool = True) -> Image.Image:
    plan = Plan(Paper((275, 185)), (25, 10), scale=9.5)
    plan.draw(case.design)
    plan.scale_bar((22, 178))
    marker = _Marker(plan, case, labelled)
    _measurements(marker)
    _doors(marker)
    return plan.paper.image(dpi=120)


def _measurements(marker: _Marker) -> None:
    design, hall = marker.case.design, marker.case.hall
    marker.dimension("4.2", (0, 3), (hall.length, 3))
    marker.dimension("4.2", (0.3, 0), (0.3, hall.depth))
    marker.label("4.2", (0.6, 6.5), f"{hall.length} × {hall.depth} m, load {hall.load}")
    riser = layout.riser(design)
    x, y = riser.centre[0], layout.CORRIDOR_NORTH + 1.5
    marker.dimension("4.3", (x, layout.CORRIDOR_NORTH), (x, riser.north))
    marker.label("4.3", (x + 0.2, 7.95), f"{design.corridor_mm} mm")
    marker.dimension("4.4", (layout.LENGTH - design.dead_end, y), (layout.LENGTH, y))
    marker.label("4.4", (19.6, 8.35), f"dead end {design.dead_end} m")


def _doors(marker: _Marker) -> None:
    design, plan = marker.case.design, marker.plan
    for door in layout.doors(design):
        x, y = door.hinge
        if door.mark == design.inward_exit:
            below = (x - 0.8, y + 1.1) if door.mark == "D01" else (0.2, 11)
            marker.label("4.5", below, f"{door.mark} opens inwards")
        if door.mark == design.narrow_door:
            marker.label("4.6", (x + 1.1, y + door.opens[1] * 0.7), f"{door.width_mm} mm")
    for mark, (alarm, _) in layout.fire_points(design).items():
        colour = COLOURS[mark != design.unserved_exit]
        plan.paper.shape(arc(plan.at(alarm), 3.2), weight=0.5, colour=colour)
