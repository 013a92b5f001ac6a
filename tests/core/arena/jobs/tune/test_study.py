import json
import shutil
from pathlib import Path

import pytest

from commune.core import InputError
from commune.core.arena.jobs.tune.study import read_study
from tests.cli.running import write_bot
from tests.core.arena.jobs.tune.bots import CARELESS, tuning
from tests.samples import SAMPLES

pytestmark = pytest.mark.usefixtures("short_trials")

SAMPLE = SAMPLES / "study-1.json"
STUDY = Path("study.json")


def test_an_interrupted_search_ends_as_an_unbroken_one():
    def keep_ten(_, done):
        if done == 10:
            shutil.copy("unbroken.json", STUDY)

    def interrupt(_, done):
        if done == 12:  # Past the random start, where proposals depend on the scores.
            raise KeyboardInterrupt

    unbroken = tuning(search={"trials": 14})
    unbroken.keep_in(Path("unbroken.json"))
    expected = unbroken.play(keep_ten)
    first = tuning(search={"trials": 14})
    first.keep_in(STUDY)
    with pytest.raises(KeyboardInterrupt):
        first.play(interrupt)
    second = tuning(search={"trials": 14}, jobs=2)
    second.keep_in(STUDY)
    assert len(second.study.trials) == 12
    assert second.play() == expected


def test_goes_on_from_a_study_of_format_1():
    shutil.copy(SAMPLE, STUDY)
    search = tuning()
    search.keep_in(STUDY)
    trials = search.play().trials
    stored = json.loads(SAMPLE.read_text())["trials"]
    assert [trial.values for trial in trials[:4]] == [trial["values"] for trial in stored]
    assert len(read_study(STUDY).trials) == 6


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"source": CARELESS + "# Edited.\n", "field": ["caller"]}, "strategy, field"),
        ({"field": ["caller"]}, "field"),
        ({"search": {"parameters": ["care"]}}, "parameters"),
        ({"rules": {"lives": 2}}, "variants"),
        ({"players": 3}, "players"),
        ({"games": 80}, "games"),
        ({"seed": 1}, "seed"),
    ],
)
def test_refuses_a_changed_set_up_unless_it_starts_afresh(change, named):
    shutil.copy(SAMPLE, STUDY)
    search = tuning(**change)
    with pytest.raises(InputError, match=f"changed since the study began: {named}\\. "):
        search.keep_in(STUDY)
    assert STUDY.read_bytes() == SAMPLE.read_bytes()
    search.keep_in(STUDY, afresh=True)
    assert read_study(STUDY).trials == ()


def test_a_study_keeps_its_score_unless_another_is_asked_for():
    first = tuning(players=3, score="place", search={"trials": 2})
    first.keep_in(path := first.usual_path(Path(), afresh=False))
    again = tuning(players=3)
    assert again.usual_path(Path(), afresh=False) == path
    again.keep_in(path)
    assert again.plan.scoring.score == "place"
    with pytest.raises(InputError, match="changed since the study began: score"):
        tuning(players=3, search={"any_score_will_do": False}).keep_in(path)


TAKER = """
from typing import Annotated
from commune.core import Range, Strategy, raise_to

class Bot(Strategy):
    size: Annotated[int, Range(1000, 1900)] = 1000
    def bet(self, view): return raise_to(view.min_raise_to if view.board else self.size)
"""


def test_every_chip_counts_but_an_older_study_scores_its_trials_as_it_did():
    write_bot(Path("donor.py"), "def bet(self, v): return FOLD if v.board and v.to_call else CALL")
    cash = {"variants": "holdem", "rules": {"mode": "cash", "hands": 50}, "games": 8}
    job = {"source": TAKER, "field": ["donor.py"], "search": {"trials": 2}, **cash}
    search = tuning(**job)
    search.keep_in(STUDY)
    older = json.loads(STUDY.read_text())
    result = search.play()
    # The donor loses the bet in each of 50 hands, and 4,000 chips a game are worth 0.5.
    scores = [0.5 + 50 * trial.values["size"] / 8000 for trial in result.trials]
    assert [trial.score for trial in result.trials] == pytest.approx(scores)
    assert result.verdict == "gain"
    assert 100 * (result.start_score - 0.5) * result.point_value == pytest.approx(100 * 1000 / 20)

    del older["clips_chips"]
    STUDY.write_text(json.dumps(older | {"format": 2}))
    search = tuning(**job)
    search.keep_in(STUDY)
    result = search.play()
    assert ([trial.score for trial in result.trials], result.verdict) == ([1, 1], "gain")


def test_a_random_seed_is_the_one_that_the_study_drew():
    first, second = tuning(seed="random"), tuning(seed="random")
    first.keep_in(STUDY)
    second.keep_in(STUDY)
    assert second.plan.seed == first.plan.seed


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 4', "format"),
        ("{", "", "not a study"),
        ('"number": 2', '"number": 7', "damaged"),
        ('"care": 0.2', '"cure": 0.2', "damaged"),
    ],
)
def test_refuses_a_file_that_it_cannot_trust(old, new, message):
    STUDY.write_text(SAMPLE.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        read_study(STUDY)
