"""A strategy at a git revision sees its repository as it was, and nothing of it as it is."""

import json
import subprocess
from pathlib import Path

import pytest

from commune.core import InputError, compare, run
from commune.core.arena.bots.tracing import installed
from tests.cli.running import commune, commune_json
from tests.core.arena.bots.projects import BOT, commit, digest, digest_with, git, twin, write

pytestmark = pytest.mark.usefixtures("short_trials")

ADD_LIB = "sys.path.insert(0, str(HERE.parent / 'lib'))"
WAYS = {
    "absolute": ("mybot/params.py", "from mybot.params import DOUBT", "DOUBT"),
    "late": ("mybot/params.py", "", "__import__('mybot.params').params.DOUBT"),
    "by name": ("mybot/params.py", "", "importlib.import_module('mybot.params').DOUBT"),
    "shared": ("lib/shared.py", f"{ADD_LIB}\nimport shared", "shared.DOUBT"),
    "namespace": ("lib/shared.py", "from lib import shared", "shared.DOUBT"),
    "beside": ("models/w.txt", "", "(HERE / '../models/w.txt').read_text()[8:]"),
    "working folder": ("models/w.txt", "", "open('models/w.txt').read()[8:]"),
}
# Bounds this wide tell a sensible bot from one that challenges everything in a few games.
DUEL = {"players": 2, "jobs": 1, "elo0": -150}


@pytest.mark.parametrize("way", WAYS)
def test_each_side_has_its_own_version_of_a_file(way):
    changed, imports, doubt = WAYS[way]
    files = {"mybot/__init__.py": "", "mybot/bot.py": BOT.format(imports, doubt)}
    commit({**files, changed: "DOUBT = 0.1"})
    write({changed: "DOUBT = 1.15"})
    for old in ("mybot/bot.py@main", "mybot.bot:Bot@main"):
        assert compare("mybot.bot:Bot", old, **DUEL).verdict == "fail", old
        assert digest(old) == digest_with(0.1), old
    assert digest("mybot.bot:Bot") == digest_with(1.15) != digest_with(0.1)


def test_an_isolated_revision_has_its_own_files_too():
    imports, doubt = WAYS["absolute"][1], f"DOUBT + float({WAYS['working folder'][2]})"
    files = {"mybot/__init__.py": "", "mybot/bot.py": BOT.format(imports, doubt)}
    commit({**files, "mybot/params.py": "DOUBT = 0.1", "models/w.txt": "DOUBT = 0"})
    write({"mybot/params.py": "DOUBT = 1.15", "models/w.txt": "DOUBT = 1"})
    assert digest("mybot/bot.py@main", isolate=True) == digest_with(0.1)


EDITABLE = """
import importlib.machinery, sys
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return importlib.machinery.PathFinder.find_spec(name, [{!r}]) if name == "mybot" else None
sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("install", ["path", "finder", "copy"])
def test_an_installed_working_tree_does_not_stand_in_for_the_revision(install, tmp_path):
    home = "src" if install == "copy" else "python"
    files = {f"{home}/mybot/__init__.py": "", f"{home}/mybot/params.py": "DOUBT = 0.1"}
    commit({**files, "bots/bot.py": BOT.format("from mybot.params import DOUBT", "DOUBT")})
    write({f"{home}/mybot/params.py": "DOUBT = 1.15"})
    site = ".venv/site-packages"
    if install == "copy":
        write({f"{site}/mybot/__init__.py": "", f"{site}/mybot/params.py": "DOUBT = 1.15"})
    else:
        adding = f"import sys; sys.path.append({str(tmp_path / home)!r})"
        hook = adding if install == "path" else EDITABLE.format(str(tmp_path / home))
        write({f"{site}/sitecustomize.py": hook})
    job = ["compare", "bots/bot.py", "bots/bot.py@main", "-p", 2, "-j", 1, "--elo0", -150]
    result = commune_json(*job, status=1, env={"PYTHONPATH": str(tmp_path / site)})
    assert (result["verdict"], result["baseline"]) == ("fail", "bot@main")


def test_a_package_that_pip_copied_from_the_working_tree_is_refused(tmp_path, monkeypatch):
    commit({"bot.py": BOT.format("from mybot import DOUBT", "DOUBT")})
    note = json.dumps({"url": tmp_path.as_uri(), "dir_info": {}})
    info = {"direct_url.json": note, "RECORD": "mybot.py,,\n"}
    write({f"site-packages/mybot-1.dist-info/{name}": text for name, text in info.items()})
    write({"site-packages/mybot.py": "DOUBT = 1.15"})
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    with pytest.raises(InputError, match="only in the working tree"):
        digest("bot.py@main")


def test_a_path_into_the_working_tree_is_refused(tmp_path):
    reading = f"open({str(tmp_path / 'w.txt')!r}).read()"
    early = BOT.format(f"try: DOUBT = {reading}\nexcept Exception: DOUBT = 0", "DOUBT")
    commit({"early.py": early, "late.py": BOT.format("", reading), "w.txt": "0.1"})
    with pytest.raises(InputError, match=r"w\.txt is in the working tree"):
        digest("early.py@main")
    with pytest.raises(InputError, match=r"w\.txt is in the working tree"):
        compare("late.py", "late.py@main", jobs=1)


def test_so_is_a_repository_among_the_systems_files(tmp_path, monkeypatch):
    commit({"bot.py": BOT.format("", 0.1)})
    monkeypatch.setattr(installed, "LIBRARIES", (*installed.LIBRARIES, f"{tmp_path}/"))
    with pytest.raises(InputError, match="among the system's files"):
        digest("bot.py@main")


READS_W = BOT.format("DOUBT = (HERE / 'data/w.txt').read_text()[:3]", "DOUBT")


def test_attributes_for_archives_change_nothing():
    marks = {".gitattributes": "data export-ignore\nbot.py export-subst"}
    commit({"bot.py": READS_W + "assert len('$Format:%H$') == 11", "data/w.txt": "0.1", **marks})
    assert digest("bot.py@main") == digest_with(0.1)


def test_links_point_where_they_did_then():
    write({"v1.py": READS_W, "v2.py": BOT.format("", 1.15), "store/w.txt": "0.1"})
    Path("bot.py").symlink_to("v1.py")
    Path("data").symlink_to("store")
    commit({})
    Path("bot.py").unlink()
    Path("bot.py").symlink_to("v2.py")
    assert digest("bot.py@main") == digest_with(0.1)


def test_a_submodule_is_at_its_own_commit_of_then_or_is_refused():
    commit({".cache/lib/w.txt": "0.1"}, cwd=".cache/lib")
    commit({"bot.py": READS_W, ".gitignore": ".cache"})
    git("submodule", "add", "./.cache/lib", "data")
    git("commit", "-qm", "with data")
    write({"data/w.txt": "1.1"})
    assert digest("bot.py@main") == digest_with(0.1)
    git("submodule", "deinit", "--force", "data")
    with pytest.raises(InputError, match="git submodule update"):
        digest("bot.py@main")


def test_a_pointer_to_a_large_file_is_not_taken_for_the_file():
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 3\n"
    commit({"bot.py": READS_W, "data/w.txt": pointer, "other.py": BOT.format("", 0.1)})
    with pytest.raises(InputError, match=r"data/w\.txt is kept in Git LFS"):
        digest("bot.py@main")
    assert digest("other.py@main") == digest_with(0.1)


def test_a_revision_that_writes_over_its_own_files_does_not_spoil_the_next_run():
    spoils = READS_W + "    def hand_ended(self, _): (HERE / 'data/w.txt').write_text('1.15')"
    commit({"bot.py": spoils, "data/w.txt": "0.1"})
    assert digest("bot.py@main") == digest("bot.py@main") == digest_with(0.1)


def test_inside_a_hook_it_finds_the_repository_and_leaves_its_index_alone(tmp_path, monkeypatch):
    commit({"bots/bot.py": BOT.format("", 0.1)})
    index = Path(".git/index").read_bytes()
    monkeypatch.setenv("GIT_DIR", ".git")
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / ".git/index"))
    assert digest("bots/bot.py@main") == digest_with(0.1)
    assert Path(".git/index").read_bytes() == index


def test_git_is_quoted_when_it_refuses():
    commit({"bot.py": BOT.format("", 0.1)})
    Path(".git/config").write_text("[broken")
    with pytest.raises(InputError, match="git says: fatal: bad config"):
        digest("bot.py@main")


def test_a_revision_is_labelled_as_it_was_named_and_resumes_after_the_name_moves():
    commit({"bot.py": BOT.format("", 0.1)})
    git("tag", "v5")
    whole = git("rev-parse", "HEAD").strip()
    job = {"strategies": ["bot.py@v5", f"bot.py@{whole}", "bot.py"], "jobs": 1}
    result = run(**job, games=3, out="run.db")
    assert {row.strategy for row in result.leaderboard} == {"bot@v5", f"bot@{whole[:7]}", "bot"}
    longer = run(**job, games=9).digest
    git("tag", "-d", "v5")
    assert commune_json("resume", "run.db", "-n", 9, "-j", 1)["digest"] == longer


def test_a_change_that_no_game_reached_is_pointed_out():
    commit({"bot.py": READS_W, "data/w.txt": "0.1"})
    job = ["compare", "bot.py", "bot.py@main", "-p", 2, "-j", 1, "--elo0", -150]
    assert "WARNING" not in commune(*job).stdout
    write({"data/w.txt": "0.1 and more"})
    assert (
        commune(*job).stdout.split("\n\n")[1].startswith("WARNING: The files of bot and bot@main")
    )


def test_a_file_imports_its_own_package_and_not_another_checkouts(monkeypatch):
    for checkout, doubt in (("main", 0.3), ("feature", 2)):
        bot = BOT.format("from mybot.params import DOUBT", "DOUBT")
        files = {"__init__.py": "", "params.py": f"DOUBT = {doubt}", "bot.py": bot}
        write({f"{checkout}/mybot/{name}": text for name, text in files.items()})
    monkeypatch.syspath_prepend(Path("main").resolve())
    assert digest("a=feature/mybot/bot.py", "honest") == digest(f"a={twin(2)}", "honest")
    assert digest("a=main/mybot/bot.py", "honest") == digest(f"a={twin(0.3)}", "honest")


FINDING = {
    "named": "[HERE / 'bot.json']",
    "globbed": "sorted(HERE.glob('*.json'))",
    "by a subprocess": "[HERE / os.popen(f'cd {HERE}; grep -ls . bot.json').read().strip()]",
}


@pytest.mark.parametrize("way", FINDING)
def test_a_model_that_git_ignores_is_refused_until_it_is_shared(way):
    found = f"FOUND = [one for one in {FINDING[way]} if one.is_file()]"
    bot = BOT.format(found, "FOUND[0].read_text() if FOUND else 2")
    commit({"bot.py": bot, "bot.json": "0.1", ".gitignore": "*.json"})
    write({"bot.py": BOT.format(found, "FOUND[0].read_text()").replace("< float", "< 7 * float")})
    with pytest.raises(InputError, match=r"depends on bot\.json.*--share bot\.json"):
        compare("bot.py", "bot.py@main", players=2, jobs=1)
    assert compare("bot.py", "bot.py@main", share=["bot.json"], **DUEL).verdict == "fail"


def test_a_new_module_and_a_stray_file_need_no_commit():
    commit({"bot.py": BOT.format("", 0.1)})
    write({"bot.py": BOT.format("import new", "new.DOUBT"), "new.py": "DOUBT = 2", "notes": ""})
    assert compare("bot.py", "bot.py@main", **DUEL).verdict == "fail"


def test_another_job_that_reads_todays_bot_is_not_taken_for_the_revision():
    commit({"bot.py": BOT.format("", 0.1)})
    with subprocess.Popen("while :; do : < bot.py; sleep 0.002; done", shell=True) as reader:
        try:
            assert digest("bot.py@main") == digest_with(0.1)
        finally:
            reader.kill()


def test_a_command_takes_no_revision():
    commit({"bot.sh": ""})
    for command in ("exec:sh bot.sh@main", "exec:sh bot.sh --quiet@main"):
        with pytest.raises(InputError, match=r"enter entrant\.toml@main"):
            digest(command)


def test_a_partial_clone_fetches_all_its_files_at_once(tmp_path, monkeypatch):
    old = {f"origin/data/{number}": str(number) for number in range(20)}
    commit({"origin/bot.py": BOT.format("", 0.1), **old}, cwd="origin")
    git("rm", "-qr", "data", cwd="origin")
    commit({}, cwd="origin")
    git("config", "uploadpack.allowFilter", "true", cwd="origin")
    git("clone", "--filter=blob:none", (tmp_path / "origin").as_uri(), "clone")
    monkeypatch.setenv("GIT_TRACE", str(tmp_path / "trace"))
    digest("clone/bot.py@HEAD~1")
    assert Path("trace").read_text().count("built-in: git fetch") == 1
