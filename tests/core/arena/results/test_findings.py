import csv
import io
from pathlib import Path

import numpy as np
import pytest

from commune.core import run
from commune.core.arena.results.simulations.skill import games_to_tell
from commune.core.ratings.results.finishes import Finishes
from commune.core.ratings.results.payoffs import Payoff, Score
from tests.cli.running import commune


def games(leads, score):
    """Heads-up, in blocks of one game. Strategy 0 has those leads."""
    chips = np.stack([leads, -leads], axis=1) / 2
    places, seats = 1 + (chips < 0), np.tile([0, 1], (len(leads), 1))
    return [Finishes(0, np.arange(len(leads)), seats, places, chips, payoff=Payoff(score))]


@pytest.mark.parametrize("score", [Score.CHIPS, Score.WIN])
def test_after_so_many_games_the_best_leads_19_times_in_20(score):
    leads = np.random.default_rng(1).normal(0.2, 1, 200_000)
    needed = round(games_to_tell(games(leads, score), 0, 1).value)
    results = leads if score is Score.CHIPS else np.sign(leads)
    matches = results[: len(results) // needed * needed].reshape(-1, needed).sum(axis=1)
    assert (np.sign(matches).mean() + 1) / 2 == pytest.approx(0.95, abs=0.012)


def test_equals_are_never_told_apart():
    assert games_to_tell(games(np.tile([1.0, -1, -1, 1.01], 100), Score.CHIPS), 0, 1) is None


@pytest.mark.parametrize("score", [Score.CHIPS, Score.WIN])
def test_a_short_clean_sweep_tells_nothing(score):
    """Equals sweep three games one time in four, and thirty almost never."""
    assert games_to_tell(games(np.ones(3), score), 0, 1) is None
    assert games_to_tell(games(np.ones(30), score), 0, 1) is not None


def test_hands_to_tell_does_not_grow_with_the_length_of_a_game():
    short, long = (
        run(strategies=["odds", "rock"], rules={"lives": lives}, games=4000, jobs=1).variants[
            "commune"
        ]
        for lives in (2, 5)
    )
    assert long.hands > 2 * short.hands
    assert 0.4 < long.hands_to_tell / short.hands_to_tell < 2


def test_seats_differ_where_one_has_most_of_the_chips_and_not_by_chance():
    uneven = {"variants": ["holdem"], "rules": {"stacks": [160, 40]}, "players": 2}
    unfair = run(strategies=["caller"], games=300, jobs=1, **uneven).variants["holdem"]
    assert unfair.seats_differ and unfair.seat_gap == pytest.approx(0.8 - 0.2, abs=0.15)
    options = {"variants": ["holdem"], "rules": {"mode": "cash", "hands": 1}, "players": 8}
    fair = (
        run(strategies=["caller"], games=200, seed=seed, jobs=1, **options) for seed in range(4)
    )
    assert not any(result.variants["holdem"].seats_differ for result in fair)


def test_a_simulation_puts_its_variants_side_by_side_and_has_no_ratings():
    variants = ("-v", "gaguine", "-v", "holdem", "--rule", "mode=cash", "--rule", "hands=5")
    text = commune("run", "-s", "caller", *variants, "-n", 4, "-j", 1).stdout
    lines = {line[:20].strip(): line[20:].split() for line in text.splitlines()}
    rows = list(csv.DictReader(io.StringIO(commune("report", "--format", "csv").stdout)))
    assert lines["showdown rate"] == [f"{float(row['showdown_rate']):.1%}" for row in rows]
    assert lines["gaguine rate"][1] == "-"
    assert "Elo" not in text and "elo" not in rows[0]
    commune("report", "--html", "r.html")
    assert 'id="ratings"' not in Path("r.html").read_text(encoding="utf-8")
