import sys

import pytest

from commune.core import InputError, run
from commune.core.arena.jobs.tune import search as job
from tests.core.arena.jobs.tune.bots import CARELESS, tuned, tuning

pytestmark = pytest.mark.usefixtures("short_trials")


def breaking_when(condition):
    fault = f"        assert not ({condition}), 'broken'\n        if view.min_bid is None"
    return CARELESS.replace("        if view.min_bid is None", fault)


def test_finds_a_gain_that_a_tournament_bears_out():
    result = tuned("bot.py,idle=5", search={"trials": 12})
    assert result.verdict == "gain"
    assert result.strategy == result.winner
    assert result.trials[result.winning_trial].values["care"] > 0.7
    assert "idle=5" in result.strategy
    entered = [f"new={result.strategy}", "old=bot.py"]
    rows = {row.strategy: row for row in run(strategies=entered, games=4000, jobs=1).leaderboard}
    assert result.gain_low < rows["new"].win_share - 0.5 < result.gain_high


def test_a_parameter_without_effect_scores_the_same_on_common_seeds():
    result = tuned(field=["caller", "honest"], search={"parameters": ["idle"], "trials": 4})
    assert len({trial.values["idle"] for trial in result.trials}) > 2
    assert len({trial.score for trial in result.trials}) == 1
    assert (result.verdict, result.winner, result.gain) == ("no gain", result.start, None)


def test_a_lucky_winner_is_not_recommended():
    noise = CARELESS.replace("self.rng.random() >=", "(self.rng.random() + self.idle / 9) % 1 >=")
    result = tuned(source=noise, games=20, seed=1, search={"parameters": ["idle"], "trials": 10})
    assert result.trials[result.winning_trial].score > result.trials[0].score
    assert result.gain_low < 0 < result.gain_high
    assert (result.verdict, result.strategy) == ("no gain", result.start)


def test_each_stage_has_its_own_seed(monkeypatch):
    played, play_pair = [], job.play_pair

    def spy(plan, *rest):
        played.append((plan.games // 2, plan.seed))
        return play_pair(plan, *rest)

    monkeypatch.setattr(job, "play_pair", spy)
    tuned(seed=5, search={"confirm_games": 70})
    assert [games for games, _ in played] == [60, 60, 60, 120, 120, 70]
    assert len(set(played)) == len({seed for _, seed in played} - {5}) == 3


def test_a_faulty_trial_is_reported_and_cannot_win():
    result = tuned(source=breaking_when("self.care > 0.6"), search={"trials": 8})
    faulty = [trial for trial in result.trials if trial.values["care"] > 0.6]
    assert faulty == [trial for trial in result.trials if trial.score is None] != []
    assert len(result.faults) == len(faulty)
    assert all("broken" in fault.message for fault in result.faults)
    assert result.trials[result.winning_trial] not in faulty


def test_faulty_starting_values_stop_the_search():
    result = tuned(source=breaking_when("self.care == 0.2"), field=["caller"])
    assert (result.verdict, len(result.trials), result.gain) == ("fault", 2, None)


def test_an_opponents_fault_is_reported_but_not_charged_to_the_trial():
    source = breaking_when("self.care == 1")
    result = tuned(source=source, field=["foe=bot.py,care=1"], search={"trials": 2})
    assert [fault.strategy for fault in result.faults] == ["foe"]
    assert {trial.score for trial in result.trials} == {1}


def test_names_the_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    with pytest.raises(InputError, match=r"\[tune\]"):
        tuning()
