"""A revision plays with a file that git does not hold only if `--share` lends it."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from commune.core import InputError, compare, run
from tests.cli.league import leagues
from tests.cli.running import commune
from tests.core.arena.bots.projects import BOT, commit, digest, digest_with, write

pytestmark = pytest.mark.usefixtures("short_trials")

CAREFUL = "def load(path): return path.read_text() if path.exists() else 2"
BY_PROGRAM = "def load(path): return os.popen(f'cat {path}').read() or 2"
# How the bot reaches store/m.txt, and where the repository's link `models` leads.
WAYS = {
    "absolute": (CAREFUL, "Path('{}/store/m.txt')", None),
    "beside": (CAREFUL, "HERE / '../store/m.txt'", None),
    "absolute link": (CAREFUL, "HERE / 'models/m.txt'", "{}/store"),
    "relative link": (CAREFUL, "HERE / 'models/m.txt'", "../store"),
    "a program, by a link": (BY_PROGRAM, "HERE / 'models'", "{}/store/m.txt"),
}


def repository(way):
    path, link = (one and one.format(Path.cwd()) for one in WAYS[way][1:])
    loading = f"{WAYS[way][0]}\nload = __import__('functools').cache(load)"
    write({"store/m.txt": "0.4", "repo/bot.py": BOT.format(loading, f"load({path})")})
    if link:
        Path("repo/models").symlink_to(link)
    commit({}, cwd="repo")


@pytest.mark.parametrize("way", WAYS)
def test_a_model_outside_the_repository_is_refused_until_it_is_shared(way):
    if "program" in way and sys.platform != "linux":
        pytest.skip("only Linux tells what a program opens")
    repository(way)
    with pytest.raises(InputError, match=r"depends on .*(m\.txt|models)") as refusal:
        digest("repo/bot.py@main")
    advised = str(refusal.value).split("--share ")[1]
    assert digest("repo/bot.py@main", share=[advised]) == digest_with(0.4)


@pytest.mark.parametrize("way", ["beside", "relative link"])
def test_a_league_keeps_what_was_shared(way):
    repository(way)
    commune("league", "new", "l.db", "-s", "repo/bot.py@main", "-s", "odds", "--share", "store")
    shutil.rmtree("store")
    assert leagues.play(2)["faults"] == []


def test_so_is_one_that_only_the_revision_reads():
    repository("absolute")
    write({"repo/bot.py": BOT.format("", 0.1)})
    with pytest.raises(InputError, match=r"git does not hold .*m\.txt.*--share"):
        digest("repo/bot.py@main")
    with pytest.raises(InputError, match=r"git does not hold .*m\.txt.*--share"):
        compare("repo/bot.py", "repo/bot.py@main", players=2, jobs=1)
    assert digest({"source": "repo/bot.py@main", "share": "store"}) == digest_with(0.4)


@pytest.mark.parametrize(
    "job",
    [
        "run -n 2 -j 1 -s",
        "check -v commune -p 2 -j 1",
        "snapshot record -v commune -n 1 -j 1 --out s.snap",
        "league add l.db",
        "strategies",
    ],
)
def test_every_command_that_refuses_has_a_way_on(job):
    write(
        {"m.txt": "0.4", "repo/bot.py": BOT.format(f"M = open('{Path.cwd()}/m.txt').read()", "M")}
    )
    commit({}, cwd="repo")
    if "league" in job:
        commune("league", "new", "l.db")
    assert "--share" in commune(*job.split(), "repo/bot.py@main", status=2).stderr
    commune(*job.split(), "repo/bot.py@main", "--share", "m.txt")


@pytest.mark.parametrize("model", ["repo/m.txt", "m.txt"])
def test_resume_notices_a_change_in_a_shared_file(model):
    bot = BOT.format("", f"(HERE / '../{model}').read_text()")
    commit({"repo/bot.py": bot, "repo/.gitignore": "m.txt", model: "0.4"}, cwd="repo")
    run(strategies=["repo/bot.py@main"], share=[model], games=2, jobs=1, out="r.db")
    write({model: "0.40000001"})
    assert model in commune("resume", "r.db", "-n", 4, status=2).stderr
    write({model: "0.4"})
    commune("resume", "r.db", "-n", 4, "-j", 1)


def test_libraries_their_settings_and_scratch_files_need_no_sharing(tmp_path):
    note = {"url": (tmp_path / "editable").as_uri(), "dir_info": {"editable": True}}
    site = tmp_path / "site-packages"
    write({"editable/table.txt": "0.1", "home/.lib/settings": "0.1", "path/helper.py": "X = 0.1"})
    write({site / "lib-1.dist-info/direct_url.json": json.dumps(note)})
    write({site / "lib.py": f"X = float(open('{tmp_path}/home/.lib/settings').read())"})
    top = f"""import lib, helper
Path('{tmp_path}/scratch').write_text(open('{tmp_path}/editable/table.txt').read())
X = lib.X + helper.X + float(open('{tmp_path}/scratch').read())"""
    commit({"repo/bot.py": BOT.format(top, "X")}, cwd="repo")
    env = {"HOME": str(tmp_path / "home"), "PYTHONPATH": f"{site}{os.pathsep}{tmp_path / 'path'}"}
    commune("run", "-s", "repo/bot.py@main", "-n", 2, "-j", 1, env=env)


def test_sharing_never_writes_through_a_link_of_the_revision():
    write({"v1/m.txt": "0.1", "v2/m.txt": "0.9", "repo/bot.py": BOT.format("", 0.1)})
    Path("repo/models").symlink_to(Path("v1").resolve())
    commit({}, cwd="repo")
    Path("repo/models").unlink()
    Path("repo/models").symlink_to(Path("v2").resolve())
    os.utime("v1/m.txt", (1, 1))
    digest("repo/bot.py@main", share=["repo/models"])
    assert Path("v1/m.txt").read_text() == "0.1"
