"""Every metric by site, for every condition."""

import io
from collections.abc import Iterator

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from foldlens.runs.curves import curves, metrics_of, site_ticks
from foldlens.runs.figure_requests import PlotsRequest
from foldlens.runs.run import Run
from foldlens.spec.upload import Upload

_COLUMNS = 4


def draw_plots(request: PlotsRequest) -> Iterator[Upload]:
    run, metrics = request.run, metrics_of(request.run)
    record = run.record
    figure = Figure(figsize=(13, 6.2), layout="constrained")
    panels = list(figure.subplots(2, _COLUMNS).flat)
    for axes, (metric, title) in zip(panels, metrics.items(), strict=False):
        _draw_metric(axes, run, metric)
        axes.set_title(title, size=10)
    for axes in panels[len(metrics) :]:
        axes.set_axis_off()
    handles = {line.get_label(): line for line in panels[0].get_legend_handles_labels()[0]}
    panels[len(metrics)].legend(handles=list(handles.values())[::-1], loc="center", frameon=False)
    against = record.standard_title
    if record.reference:
        against += f", except where {record.reference_title} is named"
    figure.suptitle(
        f"{record.input.name}, model {record.model}, seed {record.seed}. Lines: {record.readout} "
        f"readouts. Dots: final predictions.\nMeasured against {against}.",
        size=11,
        parse_math=False,
    )
    for kind in ("png", "svg", "pdf"):
        buffer = io.BytesIO()
        figure.savefig(buffer, format=kind, dpi=150)
        yield Upload(f"plots.{kind}", buffer.getvalue())


def _draw_metric(axes: Axes, run: Run, metric: str) -> None:
    for curve in curves(run, metric):
        sites, values = [site for site, _ in curve.points], [value for _, value in curve.points]
        style = (0, curve.dashes) if curve.dashes else "-"
        axes.plot(
            sites, values, color=curve.colour, linestyle=style, marker=".", ms=3, label=curve.label
        )
        if curve.final is not None:
            axes.plot(len(run.sites) - 1, curve.final, "o", color=curve.colour, clip_on=False)
    ticks = site_ticks(run, most=8)
    axes.set_xticks(ticks, [run.sites[tick] for tick in ticks])
    axes.set_xlabel("Site")
    low, high = axes.get_ylim()
    axes.set_ylim(min(low, 0), max(high, 1))
    axes.spines[["top", "right"]].set_visible(False)
