"""Gathers what the page shows, and fills in its templates."""

import base64
import hashlib
from importlib import resources
from statistics import fmean
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from commune.cli.html.charts import Axis, HeatMap, heat_map, settling_plot
from commune.cli.html.games import game_data
from commune.cli.html.statistics import bar_charts, figures
from commune.cli.html.sweeps import MAX_CHARTS, sweep_charts
from commune.cli.output import percent
from commune.cli.reports.feedback import FeedbackReport
from commune.cli.reports.leaks import METHOD, examples_text
from commune.cli.reports.sweep import sweep_parts
from commune.cli.reports.tournament import duration, timing_table
from commune.cli.tables import column_names
from commune.core.arena.jobs.leaks import leaks_of_all
from commune.core.arena.jobs.report import (
    notable_games,
    rated_finishes,
    rating_options,
    recipe_for,
    starters,
    summarise,
)
from commune.core.arena.jobs.terms import Board, Result, Row, StoredRun
from commune.core.inputs.errors import missing_extra
from commune.core.ratings.refits import history

if TYPE_CHECKING:
    from jinja2 import Environment

# Fixed, so that a small difference looks small on every page.
FULL_SHADE_SHARE = 40
FULL_SHADE_ELO = 400


@frozen(kw_only=True)
class Audience:
    """Who reads a report: whoever made the run, the public, or one entrant."""

    is_public: bool = False
    feedback: FeedbackReport | None = None

    @property
    def label(self) -> str | None:
        return None if self.feedback is None else self.feedback.label


def html_page(
    run: StoredRun, result: Result, audience: Audience, *, plays_again: bool = False
) -> str:
    """Unless it `plays_again`, it has leaks only if the run kept every move."""
    template = _templates().get_template("report.html")
    plan = run.plan
    refits = history(rated_finishes(run), **rating_options(plan))
    rows = {row.label for row in result.leaderboard}
    shown = [at for at, label in enumerate(plan.labels) if label in rows]
    labels = [plan.labels[at] for at in shown]
    script = _asset("report.js")
    is_public, notables = audience.is_public, list(notable_games(run, result))
    for notable in notables if is_public else ():
        notable.playback.keep_words_of(None)
    has_leaks = (plan.record or plays_again) and not is_public
    return template.render(
        audience=audience,
        feedback=audience.feedback.sections if audience.feedback else {},
        timing=timing_table(result),
        run=run,
        result=result,
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        sweep=list(sweep_parts(result.sweep, full=False)) if result.sweep else [],
        sweep_charts=sweep_charts(result.sweep),
        max_charts=MAX_CHARTS,
        head_to_head=_head_to_head(result),
        by_variant=_by_variant(result),
        settling=settling_plot(evolve(refits, elos=refits.elos[:, shown]), labels),
        versions=_versions(summarise(run, all_versions=True)) if plan.league else [],
        leaks=leaks_of_all(run, result) if has_leaks else None,
        leak_method=METHOD,
        games=[game_data(notable) for notable in notables],
        recipe=None if plan.league or is_public else recipe_for(plan, result.seed),
        starters=[] if is_public else starters(plan),
    )


def _templates() -> "Environment":
    try:
        import jinja2
    except ImportError:
        raise missing_extra("--html", "report") from None
    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters.update(percent=percent, duration=duration, number="{:,.10g}".format)
    templates.filters.update(examples=examples_text)
    templates.globals.update(
        axis=Axis.spanning, figures=figures, bar_charts=bar_charts, column_names=column_names
    )
    return templates


def _asset(name: str) -> str:
    return (resources.files("commune.cli") / "templates" / name).read_text(encoding="utf-8")


def _versions(result: Result) -> list[Row]:
    """Each strategy's versions in turn, in the order of their latest on the leaderboard."""
    places = {row.label: place for place, row in enumerate(result.leaderboard)}
    return sorted(result.leaderboard, key=lambda row: (places[row.strategy], row.version))


def _head_to_head(board: Board) -> HeatMap | None:
    shares = {
        label: {other: 100 * share for other, share in row.items()}
        for label, row in board.head_to_head.items()
        if row
    }
    return heat_map(shares, dict.fromkeys(shares, 50), FULL_SHADE_SHARE) if shares else None


def _by_variant(result: Result) -> HeatMap | None:
    """None where it would only repeat the leaderboard."""
    elos: dict[str, dict[str, float]] = {row.label: {} for row in result.leaderboard}
    means = {}
    for name, variant in result.variants.items():
        rated = {row.label: row.elo for row in variant.leaderboard if row.elo is not None}
        for label, elo in rated.items():
            elos[label][name] = elo
        if rated:
            means[name] = fmean(rated.values())
    if len(result.variants) < 2 or not means:
        return None
    return heat_map({label: row for label, row in elos.items() if row}, means, FULL_SHADE_ELO)
