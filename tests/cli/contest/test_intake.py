import os
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.cli.contest.submissions import READY, READY_LABELS, REASONS, REFUSED, bot, write, zipped
from tests.cli.running import commune, commune_json


def roll(path, status=3):
    rows = commune_json("check", "--entrants", path, status=status)["entrants"]
    return {row["label"]: row for row in rows}


@pytest.mark.parametrize("is_zipped", [False, True])
def test_the_roll_call_accounts_for_every_submission(is_zipped):
    path = write("handed in", READY | REFUSED | {".DS_Store": ""})
    rows = roll(shutil.make_archive("all", "zip", ".", path.name) if is_zipped else path)
    assert len(rows) == 30
    assert {label for label in rows if rows[label]["status"] == "ready"} == READY_LABELS
    for label, reason in REASONS.items():
        assert reason in rows[label]["reason"].splitlines()[0]
        assert str(Path.cwd()) not in rows[label]["reason"]
    twins = {label: row["same_as"] for label, row in rows.items() if row["same_as"]}
    assert twins == {"ada": "copycat", "copycat": "ada"}
    assert not list(Path.cwd().parent.rglob("escaped.py"))


def test_the_ready_ones_play_and_the_run_needs_no_submission_again():
    write("in", READY | {"empty/": ""})
    job = ("run", "--entrants", "in", "-s", "odds", "-n", 36, "-j", 1)
    result = commune_json(*job, "--out", "r.db")
    rows = {row["strategy"]: row for row in result["leaderboard"]}
    assert rows.keys() == READY_LABELS | {"empty", "odds"}
    assert all(rows[label]["games"] for label in READY_LABELS)
    assert {fault["strategy"] for fault in result["faults"]} <= {"empty", "brittle"}
    shutil.rmtree("in")
    no_copies = {"XDG_CACHE_HOME": str(Path.cwd() / "new")}
    more = commune_json("resume", "r.db", "-n", 48, "-j", 1, env=no_copies)
    assert (more["games"], more["entrants"]) == (48, result["entrants"])


def test_strict_stops_at_a_refusal():
    write("in", {"ada.py": bot(), "empty/": ""})
    assert "empty is refused" in commune("run", "--entrants", "in", "--strict", status=2).stderr


@pytest.mark.parametrize("settings", ["entrant.toml", "Entrant.TOML", "entrant.toml.txt"])
def test_an_entrant_can_check_its_own_submission(settings):
    write(".", {f"mine/{settings}": 'main = "bot.py"', "mine/bot.py": bot(), "one.py": bot()})
    assert (list(roll("mine", 0)), list(roll("one.py", 0))) == (["mine"], ["one"])


def test_a_large_zip_and_a_link_to_a_rival_are_refused():
    write("in", {"ada.py": bot(), "thief/bot.py": bot(1)})
    Path("in/thief/loot.txt").symlink_to("../ada.py")
    with zipfile.ZipFile("in/large.zip", "w") as archive:
        archive.writestr("bot.py", bot(2))
        archive.infolist()[0].file_size = 300 << 20
    rows = roll("in")
    assert "the limit is 256 MB" in rows["large"]["reason"]
    assert "loot.txt is a link" in rows["thief"]["reason"]
    outer = zipped("outer.zip", {"ada.py": bot(), f"{os.sep}abs.py": bot()})
    assert "outside its folder" in commune("check", "--entrants", outer, status=2).stderr


def test_a_league_takes_submissions_and_their_next_versions():
    write("in", {"ada.py": bot(1), "bo/bot.py": bot(2), "empty/": ""})
    commune("league", "new", "l.db")
    first = commune_json("league", "add", "l.db", "--entrants", "in")
    assert [row["status"] for row in first["entrants"]] == ["ready", "ready", "refused"]
    write("in", {"bo/bot.py": bot(3)})
    changes = commune_json("league", "add", "l.db", "--entrants", "in")["changes"]
    assert [(one["version"], one["change"]) for one in changes] == [(1, "unchanged"), (2, "added")]
    played = commune_json("league", "play", "l.db", "-n", 8, "-j", 1)
    assert (played["games"], played["faults"]) == (8, [])
    assert commune_json("report", "l.db", "--public")["seed"] == "hidden"
