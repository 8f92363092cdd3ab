"""Describe one slide: its background, every shape that shows on it, and its notes."""

from dataclasses import dataclass, replace

from . import graphics
from .boxes import Box
from .fonts import style_defaults
from .markup import MISSING, Node, first, having
from .package import Source
from .passages import Formats, Passage
from .slide_shapes import Neighbours, Shape, master_role, neighbours, shapes_in
from .slide_tables import ANCHORS, SlideTable
from .slide_text import TextSetting, read_text
from .theme import WHITE, Fill, Theme
from .wording import decimal, label, listed, percent, quote, when

_ROLES = {
    "ctrTitle": "title",
    "subTitle": "subtitle",
    "obj": "content",
    "dt": "date",
    "ftr": "footer",
    "sldNum": "slide number",
    "pic": "picture",
    "tbl": "table",
}
_KINDS = {"pic": "picture", "grpSp": "group", "graphicFrame": "frame", "contentPart": "ink"}


@dataclass(frozen=True)
class Deck:
    main: Source
    formats: Formats

    @property
    def sheet(self) -> Box:
        size = self.main.root.find("sldSz")
        return Box(0, 0, size.points("cx") or 720, size.points("cy") or 540)


class Slide:
    def __init__(self, deck: Deck, source: Source, number: int) -> None:
        self._deck, self._source = deck, source
        self._layout = source.related("slideLayout")
        self._master = self._layout.related("slideMaster")
        self._theme = self._find_theme()
        self._background = self._find_background()
        self._shapes = self._find_shapes()
        self.is_hidden = not source.root.flag("show", True)
        self._setting = TextSetting(
            source,
            self._theme,
            deck.formats,
            number - 1 + deck.main.root.integer("firstSlideNum", 1),
            [deck.main.root.find("defaultTextStyle")],
            hidden=when(self.is_hidden, "hidden slide"),
        )

    @property
    def title(self) -> str:
        titles = (
            s for s in self._shapes if s.placeholder and master_role(s.placeholder) == "title"
        )
        return next((shape.text for shape in titles), "")

    @property
    def top_text(self) -> str:
        """The highest text of the slide's own, which is often a title in a plain text box."""
        own = [s for s in self._shapes if s.text.strip() and not s.origin and s.takes_room]
        own = [shape for shape in own if not shape.bounds.is_outside(self._deck.sheet)]
        return min(own, key=lambda shape: shape.bounds.top).text if own else ""

    def face(self) -> Passage:
        root = self._source.root
        transition = first(root.find("transition"))
        heading = listed(
            when(self.is_hidden, "HIDDEN slide"),
            f"layout {quote(self._layout.root.find('cSld').get('name'))}",
            f"background {self._background.words}",
            when(transition, f"transition {transition.name}"),
            when(root.find("timing//spTgt"), "has animations"),
        )
        return Passage.of([Passage([heading]), *map(self._shape, neighbours(self._shapes))])

    def notes(self) -> Passage:
        source = self._source.related("notesSlide")
        master = source.related("notesMaster")
        theme = Theme(master.related("theme").root, master.root.find("clrMap").attributes())
        setting = replace(
            self._setting,
            source=source,
            theme=theme if theme.root else self._theme,
            list_styles=[master.root.find("notesStyle")],
        )
        like = Shape(MISSING, source, theme, "")
        notes = Passage.of(
            read_text(shape.node.find("txBody"), setting)
            for shape in shapes_in(source.root.find("cSld/spTree"), like)
            if shape.text.strip() and shape.placeholder.get("type") != "sldNum"
        )
        return notes.under("speaker notes") if notes.lines else notes

    def _find_theme(self) -> Theme:
        owners = (self._source, self._layout)
        override = first(owner.related("themeOverride").root for owner in owners)
        mapping = first(owner.root.find("clrMapOvr/overrideClrMapping") for owner in owners)
        return Theme(
            override or self._master.related("theme").root,
            (mapping or self._master.root.find("clrMap")).attributes(),
        )

    def _find_background(self) -> Fill:
        for owner in (self._source, self._layout, self._master):
            background = owner.root.find("cSld/bg")
            if image := background.find("bgPr/blipFill"):
                return Fill(graphics.picture(image, owner).words)
            if fill := self._theme.fill([background.find("bgPr")], background.find("bgRef")):
                return fill
        return Fill.solid(WHITE)

    def _find_shapes(self) -> list[Shape]:
        owners = {"": self._source}
        if self._source.root.flag("showMasterSp", True):
            owners["layout"] = self._layout
            if self._layout.root.flag("showMasterSp", True):
                owners["master"] = self._master
        return [
            shape
            for origin, owner in reversed(owners.items())
            for shape in shapes_in(
                owner.root.find("cSld/spTree"),
                Shape(MISSING, owner, self._theme, origin),
                [self._layout.root, self._master.root],
            )
        ]

    def _shape(self, place: Neighbours) -> Passage:
        shape, sheet = place.shape, self._deck.sheet
        hidden = (
            when(shape.is_switched_off, "hidden shape")
            or when(shape.bounds.is_outside(sheet), "off the slide")
            or place.cover()
        )
        overhang = when(not hidden, shape.bounds.overhang(sheet))
        overlaps = [] if shape.origin else place.overlaps()
        heading = listed(
            *self._identify(shape),
            *self._look(shape),
            when(hidden, f"HIDDEN ({hidden})"),
            when(overhang, f"LEAVES THE SLIDE by {overhang}"),
            *overlaps,
        )
        setting = replace(
            self._setting,
            source=shape.source,
            background=shape.fill.over(place.ground(self._background.over(WHITE))),
            hidden=self._setting.hidden or hidden,
        )
        passage = self._content(shape, setting).after(heading)
        passage.lines = ["  " * len(shape.groups) + line for line in passage.lines]
        passage.tally["picture"] += shape.node.name == "pic" and not shape.origin
        return passage

    def _identify(self, shape: Shape) -> list[str]:
        (box, turn), role = shape.placement, shape.placeholder.get("type", "obj")
        if shape.placeholder:
            kind = f"{when(shape.is_vacant, 'empty ')}{label(_ROLES.get(role, role))} placeholder"
        elif shape.node.find("nvSpPr/cNvSpPr").flag("txBox"):
            kind = "text box"
        else:
            kind = _KINDS.get(shape.node.name, shape.geometry)
        name = quote(shape.identity.get("name"))
        if shape.is_line:
            return [f"{shape.label} {kind} {name} {_line_ends(shape)}"]
        return [
            f"{shape.label} {kind} {name} {box if shape.transform else 'with no position'}",
            when(kind != shape.geometry != "rect", f"shaped as {shape.geometry}"),
            graphics.orientation(shape.transform, turn),
        ]

    def _look(self, shape: Shape) -> list[str]:
        media = first(shape.node.find(f"*/nvPr/{kind}File") for kind in ("video", "audio"))
        frame = _text_frame(shape)
        anchor, direction = (having(name, frame).get(name) for name in ("anchor", "vert"))
        scale, has_text = _font_scale(shape), shape.text.strip()
        return [
            shape.image.words if shape.image else "",
            when(media, f"plays {quote(shape.source.target(media.link('link')))}"),
            graphics.paint(shape.fill, shape.properties, shape.node.find("style"), self._theme),
            when(has_text and anchor in ("ctr", "b"), f"text at {ANCHORS.get(anchor)}"),
            when(has_text and direction not in ("", "horz"), "vertical text"),
            when(has_text and having("wrap", frame).get("wrap") == "none", "no wrap"),
            when(has_text and scale < 1, f"text shrunk to {percent(scale)} of its stated size"),
            graphics.alt_text(shape.identity),
            graphics.link_target(shape.identity.find("hlinkClick"), shape.source),
        ]

    def _content(self, shape: Shape, setting: TextSetting) -> Passage:
        data = shape.node.find("graphic/graphicData")
        if table := data.find("tbl"):
            styles = [self._master.root.find("txStyles/otherStyle"), *setting.list_styles]
            table_styles = self._deck.main.related("tableStyles").root
            return SlideTable(table, table_styles, replace(setting, list_styles=styles)).passage()
        if data:
            return graphics.framed(data, shape.source, self._theme, setting.hidden)
        if not shape.text:
            return Passage()
        styles = [ancestor.find("txBody/lstStyle") for ancestor in shape.ancestors]
        if shape.placeholder:
            role = master_role(shape.placeholder)
            sheet = f"{role}Style" if role in ("title", "body") else "otherStyle"
            styles.append(self._master.root.find(f"txStyles/{sheet}"))
        setting = replace(
            setting,
            list_styles=[*styles, *setting.list_styles],
            overrides=[style_defaults(shape.node.find("style"))],
            scale=_font_scale(shape),
        )
        return read_text(shape.node.find("txBody"), setting)


def _text_frame(shape: Shape) -> list[Node]:
    return [node.find("txBody/bodyPr") for node in (shape.node, *shape.ancestors)]


def _font_scale(shape: Shape) -> float:
    return shape.node.find("txBody/bodyPr/normAutofit").fraction("fontScale", 1)


def _line_ends(shape: Shape) -> str:
    """Where a line starts and ends, and which shapes it is glued to."""
    ends = []
    for word, tag, point in zip(("from", "to"), ("stCxn", "endCxn"), shape.ends, strict=True):
        glued = shape.node.find(f"*/cNvCxnSpPr/{tag}")
        place = f"({decimal(point.real / 72)}in, {decimal(point.imag / 72)}in)"
        ends.append(f"{word} {place}" + when(glued, f" on #{glued.integer('id')}"))
    return " ".join(ends)
