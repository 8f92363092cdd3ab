"""Describe a DrawingML chart, whether it sits in a workbook, a document or a deck."""

from dataclasses import replace

from .chart_data import Data, DataReader, Resolver, point_lines, rich_text
from .chart_style import ChartStyle, plot_name, settings
from .markup import Node, choose_alternatives, first
from .package import parse_xml
from .theme import Theme
from .wording import indented, listed, quote, when

_SIDES = {"l": "left", "r": "right", "t": "top", "b": "bottom", "tr": "top right"}
_AXES = {"catAx": "category", "valAx": "value", "dateAx": "date", "serAx": "series"}
_COLUMNS = {"cat": "categories", "val": "values", "xVal": "x", "yVal": "y", "bubbleSize": "size"}
_PLOT_SETTINGS = {
    "gapWidth": "gap width",
    "overlap": "overlap",
    "holeSize": "hole size",
    "firstSliceAng": "first slice angle",
}
_AXIS_SETTINGS = {
    "scaling/logBase": "logarithmic base",
    "majorUnit": "major unit",
    "minorUnit": "minor unit",
    "majorTimeUnit": "time unit",
    "crossesAt": "crosses the other axis at",
    "dispUnits/builtInUnit": "shown in",
}
_TREND_SETTINGS = {"order": "order", "period": "period", "forward": "forward", "backward": "back"}
_CHARTEX_NAMES = {
    "clusteredColumn": "histogram",
    "paretoLine": "Pareto line",
    "boxWhisker": "box and whisker",
    "regionMap": "filled map",
}


def describe_chart(
    xml: bytes, resolve: Resolver | None = None, theme: bytes | None = None
) -> list[str]:
    """Describe a chart part. `theme` is the file's theme part, which gives colours and fonts."""
    space = choose_alternatives(parse_xml(xml, "A chart"))
    return Chart(
        space, Theme(Node(parse_xml(theme, "The theme"))) if theme else Theme(), resolve
    ).lines()


class Chart:
    def __init__(self, space: Node, theme: Theme, resolve: Resolver | None = None) -> None:
        if override := space.find("clrMapOvr"):
            theme = replace(theme, mapping=override.attributes())
        self._space = space
        self._chart = space.find("chart")
        self._area = self._chart.find("plotArea")
        self._plots = [plot for plot in self._area if plot.name.endswith("Chart")]
        self._axes = [axis for axis in self._area if axis.name in _AXES]
        self._data = DataReader(resolve, space.find("date1904").is_on())
        self._style = ChartStyle(space, theme)

    def lines(self) -> list[str]:
        extended = self._area.all("plotAreaRegion/series")
        names = [*map(plot_name, self._plots), *map(_chartex_name, extended)]
        kind = " + ".join(dict.fromkeys(names)) or "empty"
        details = [
            f"title: {self._chart_title()}",
            f"legend: {self._legend()}",
            *self._style.areas(),
            *map(self._axis, self._axes),
            *map(self._chartex_axis, self._area.all("axis")),
            *(line for plot in self._plots for line in self._plot(plot)),
            *(line for series in extended for line in self._chartex_series(series)),
        ]
        return [f"native chart: {kind}{when(extended, ' (chartex)')}", *indented(details)]

    def words(self) -> list[str]:
        """Titles, series names, categories and typed labels, each once."""
        texts = [self._text(holder) for holder in self._chart.all(".//tx")]
        for holder in (*self._chart.all(".//cat"), *self._space.all("chartData/data/strDim")):
            texts += self._data.read(holder).words
        return list(dict.fromkeys(filter(None, texts)))

    def _text(self, holder: Node) -> str:
        return rich_text(holder) or " ".join(self._data.read(holder).words)

    def _named(self, holder: Node) -> str:
        text, reference = self._text(holder), holder.find(".//f").text
        return listed(when(text, quote(text)), when("!" in reference, f"from {reference}"), by=" ")

    def _title(self, title: Node) -> str:
        if not title:
            return "none"
        words = self._named(title.find("tx")) or "automatic (no text of its own)"
        overlay = when(title.find("overlay").is_on(), "over the plot")
        return listed(words, self._style.font(title), overlay, by=" ")

    def _chart_title(self) -> str:
        title, series = self._chart.find("title"), self._area.all("*/ser")
        deleted = self._chart.find("autoTitleDeleted")
        automatic = not title.find("tx") and (title or (deleted and not deleted.is_on()))
        if automatic and len(series) == 1 and (name := self._text(series[0].find("tx"))):
            return f"automatic, from the only series: {quote(name)}"
        return self._title(title)

    def _legend(self) -> str:
        if not (legend := self._chart.find("legend")):
            return "none"
        side = legend.find("legendPos").get() or legend.get("pos", "r")
        removed = [
            f"entry {entry.find('idx').integer() + 1} removed"
            for entry in legend.all("legendEntry")
            if entry.find("delete").is_on()
        ]
        overlay = when(legend.find("overlay").is_on(), "over the plot")
        return listed(_SIDES.get(side, side), overlay, self._style.font(legend), *removed)

    def _rank(self, axis_ids: list[str]) -> str:
        """The first pair of axes in the plot area is the primary one."""
        pairs = [_axis_ids(plot) for plot in self._plots]
        leading = self._axes[0].find("axId").get() if self._axes else ""
        primary = next((pair for pair in pairs if leading in pair), axis_ids)
        return "primary" if set(axis_ids) <= set(primary) else "secondary"

    def _direction(self, axis: Node) -> str:
        """Taken from the plot, since some libraries write the same c:axPos on every axis."""
        own = axis.find("axId").get()
        plot = first(plot for plot in self._plots if own in _axis_ids(plot))
        if not plot or plot.name == "radarChart" or axis.name == "serAx":
            return ""
        is_x = _axis_ids(plot)[0] == own
        return "horizontal" if is_x != (plot.find("barDir").get() == "bar") else "vertical"

    def _axis(self, axis: Node) -> str:
        scaling, code = axis.find("scaling"), axis.find("numFmt").get("formatCode", "General")
        bounds = [
            f"{end} {scaling.find(end).get(default='auto')}"
            for end in ("min", "max")
            if axis.name != "catAx" or scaling.find(end)
        ]
        name = listed(self._rank(_axis_ids(axis)), self._direction(axis), _AXES[axis.name], by=" ")
        return f"{name} axis: " + listed(
            when(axis.find("delete").is_on(), "not shown"),
            f"title {self._title(axis.find('title'))}",
            *bounds,
            *settings(axis, _AXIS_SETTINGS),
            when(scaling.find("orientation").get() == "maxMin", "reversed"),
            when(axis.find("crosses").get() == "max", "crosses the other axis at its maximum"),
            when(code != "General", f"number format {quote(code)}"),
            when(axis.find("tickLblPos").get() == "none", "no tick labels"),
            *self._style.axis(axis),
        )

    def _plot(self, plot: Node) -> list[str]:
        ids = _axis_ids(plot)
        heading = listed(
            f"{plot_name(plot)} plot" + when(ids, f" on the {self._rank(ids)} axes"),
            *settings(plot, _PLOT_SETTINGS),
            *(extra.name for extra in plot if extra.name.endswith(("Lines", "Bars"))),
        )
        ordered = sorted(plot.all("ser"), key=lambda series: series.find("order").integer())
        lines = [line for series in ordered for line in self._series(series, plot)]
        return [heading, *indented(lines or ["no series"])]

    def _series(self, series: Node, plot: Node) -> list[str]:
        columns = {name: self._data.read(series.find(tag)) for tag, name in _COLUMNS.items()}
        name = self._named(series.find("tx")) or "(unnamed)"
        details = [
            *point_lines(columns),
            *self._style.points(series),
            *self._style.labels(series.find("dLbls") or plot.find("dLbls")),
            *map(self._trendline, series.all("trendline")),
            *map(self._error_bars, series.all("errBars")),
        ]
        code = (series.find("val") or series.find("yVal")).find(".//formatCode").text
        look = listed(
            self._style.series(series, plot),
            when(code not in ("", "General"), f"number format {quote(code)}"),
        )
        heading = listed(f"series {name}", look, by=": ")
        return [heading, *indented(details)]

    def _trendline(self, trend: Node) -> str:
        return "trendline: " + listed(
            trend.find("trendlineType").get(default="linear"),
            when(trend.find("name"), quote(trend.find("name").text)),
            *settings(trend, _TREND_SETTINGS),
            when(trend.find("dispEq").is_on(), "shows its equation"),
            when(trend.find("dispRSqr").is_on(), "shows R²"),
            self._style.paint(trend),
        )

    def _error_bars(self, bars: Node) -> str:
        sides = {side: self._data.read(bars.find(side)).words for side in ("plus", "minus")}
        return "error bars: " + listed(
            *(bars.find(tag).get() for tag in ("errDir", "errBarType", "errValType", "val")),
            *(f"{side} [{', '.join(sizes)}]" for side, sizes in sides.items() if sizes),
        )

    def _chartex_axis(self, axis: Node) -> str:
        scaling = axis.find("valScaling")
        return f"{'value' if scaling else 'category'} axis: " + listed(
            when(axis.flag("hidden"), "not shown"),
            f"title {self._title(axis.find('title'))}",
            *(f"{end} {scaling.get(end, 'auto')}" for end in ("min", "max") if scaling),
            *self._style.axis(axis),
        )

    def _chartex_series(self, series: Node) -> list[str]:
        wanted = series.find("dataId").get()
        data = first(each for each in self._space.all("chartData/data") if each.get("id") == wanted)
        columns: dict[str, Data] = {
            _COLUMNS.get(column.get("type"), column.get("type")): self._data.read(column)
            for column in data
            if column.name.endswith("Dim")
        }
        totals = [f"#{total.integer() + 1}" for total in series.all("layoutPr/subtotals/idx")]
        heading = listed(
            f"{_chartex_name(series)} series {self._named(series.find('tx')) or '(unnamed)'}",
            when(series.flag("hidden"), "not shown"),
            self._style.paint(series),
            when(series.find("dataLabels"), "with data labels"),
            when(totals, f"totals at points {' '.join(totals)}"),
        )
        return [heading, *indented(point_lines(columns))]


def _axis_ids(holder: Node) -> list[str]:
    return [axis.get() for axis in holder.all("axId")]


def _chartex_name(series: Node) -> str:
    return _CHARTEX_NAMES.get(series.get("layoutId"), series.get("layoutId"))
