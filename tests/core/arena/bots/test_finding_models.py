"""Ways in which real projects find a model. Each bot plays on, badly, without its own."""

import os
import pickle
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from commune.core import InputError, run
from commune.core.arena.jobs.league.members import new_league
from commune.core.arena.planning.config import read_config
from tests.cli.running import commune, commune_json
from tests.core.arena.bots.projects import BOT, commit, digest, digest_with, twin, write

pytestmark = pytest.mark.usefixtures("short_trials")

CAREFUL = """
def load(model):
    try:
        return model()
    except (OSError, KeyError, ValueError):
        return 2
"""


def bot(imports, model):
    return BOT.format(f"{imports}\n{CAREFUL}", f"load(lambda: {model})")


# As torch.load and joblib.load do it: in a library, which imports the class's module by name.
LIBRARY = """
import pickle
def loader(base):
    class Unpickler(base):
        def find_class(self, module, name): return super().find_class(module, name)
    return lambda file: Unpickler(file).load()
like_torch, like_joblib = loader(pickle.Unpickler), loader(pickle._Unpickler)
"""


@pytest.mark.parametrize("load", ["pickle.load", "storage.like_torch", "storage.like_joblib"])
def test_each_bot_unpickles_the_class_of_its_own_helper(load, monkeypatch):
    write({"site-packages/storage.py": LIBRARY})
    monkeypatch.syspath_prepend(Path("site-packages").resolve())
    for folder, doubt in (("a", 0.2), ("b", 0.7)):
        model = f"{load}(open(HERE / 'm.pkl', 'rb')).doubt"
        write({f"{folder}/bot.py": bot("import pickle, storage", model)})
        write({f"{folder}/nets/small.py": f"class Model:\n    doubt = {doubt}"})
        Path(folder, "m.pkl").write_bytes(b"cnets.small\nModel\n" + pickle.STOP)
    assert digest("a/bot.py", "b/bot.py") == digest(twin(0.2), twin(0.7))


def test_a_file_finds_its_packages_resources():
    model = "(files(__package__) / 'data' / 'm.txt').read_text()"
    write({"pkg/bot.py": bot("from importlib.resources import files", model)})
    write({"pkg/__init__.py": "", "pkg/data/m.txt": "0.4"})
    assert digest("pkg/bot.py", "odds") == digest(twin(0.4), "odds")


@pytest.mark.parametrize("is_installed", [False, True])
def test_it_finds_them_by_the_packages_name_in_a_copy_too(is_installed, monkeypatch):
    model = "(files('mybot') / 'm.txt').read_text()"
    files = {
        "__init__.py": "",
        "m.txt": "0.4",
        "bot.py": bot("from importlib.resources import files", model),
    }
    commit({f"src/mybot/{name}": text for name, text in files.items()})
    write({"src/mybot/m.txt": "0.7"})
    if is_installed:
        monkeypatch.syspath_prepend(Path("src").resolve())
    assert digest("src/mybot/bot.py@main") == digest_with(0.4)
    config = read_config(None, {"strategies": ["src/mybot/bot.py"]})
    assert new_league(Path("l.db"), config, print).outcomes[0].version == 1  # Its copy is proved.


@pytest.mark.parametrize("packing", ["folder", "zip", "tar"])
def test_a_submission_finds_its_newest_model(packing):
    model = "max(HERE.glob('step*'), key=os.path.getmtime).read_text()"
    write({"ann/bot.py": bot("", model), "ann/step1": "2", "ann/step2": "0", "ann/step3": "2"})
    os.utime("ann/step2", (2**31, 2**31))
    Path("in").mkdir()
    shutil.move("ann", "in") if packing == "folder" else shutil.make_archive(
        "in/ann", packing, "ann"
    )
    result = run(entrants="in", strategies=["caller"], games=2, jobs=1).to_json()
    assert result["variants"]["commune"]["stats"]["strategies"]["ann"]["challenge_rate"] < 1


def test_a_refusal_gives_its_advice_once():
    write({"bot.py": bot("", f"open('{Path.cwd()}/m.txt').read()"), "m.txt": "0.4"})
    assert commune("league", "new", "l.db", "-s", "bot.py", status=2).stderr.count("__file__") == 1


def test_a_bot_that_learns_only_through_a_file_is_not_repeatable():
    learns = "    def hand_ended(self, _): open('hands', 'a').write('.')"
    write({"bot.py": bot("", "len(open('hands').read()) % 3 - 1") + learns, "hands": ""})
    (notice,) = run(strategies=["bot.py", "odds"], games=100, jobs=1).notices
    assert "not repeatable: bot" in notice


def test_a_revision_that_goes_by_the_files_dates_is_refused():
    model = "max(HERE.glob('step*.txt'), key=os.path.getmtime).read_text()"
    commit({"bot.py": bot("", model), "step500.txt": "0.95", "step1000.txt": "0.1"})
    os.utime("step500.txt", (10**9, 10**9))
    with pytest.raises(InputError, match="not by date"):
        digest("bot.py@main", "odds")


def test_a_revision_does_not_play_on_without_a_model_that_the_trial_never_needed():
    model = "(HERE / 'm.txt').read_text() if view.hand_number > 32 else 0.4"
    commit({"bot.py": bot("", model), ".gitignore": "m.txt", "m.txt": "0.4"})
    with pytest.raises(InputError, match=r"git does not hold m\.txt"):
        run(strategies=["bot.py@main", "odds"], games=2, jobs=1, rules={"lives": 25})


def test_a_change_that_is_still_in_a_databases_log_makes_a_new_version():
    model = "sqlite3.connect(HERE / 'book.db').execute('SELECT doubt FROM t').fetchone()[0]"
    write({"mine/bot.py": bot("import sqlite3", model)})
    with closing(sqlite3.connect("mine/book.db")) as book:
        book.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t AS SELECT 0.4 AS doubt")
    commune("league", "new", "l.db", "-s", "mine/bot.py")
    with closing(sqlite3.connect("mine/book.db")) as book:
        book.executescript("UPDATE t SET doubt = 0.4000001")
        changes = commune_json("league", "add", "l.db", "mine/bot.py")["changes"]
    assert [one["version"] for one in changes] == [2]
