"""Ways in which real projects find a model. Each bot plays on, badly, without its own."""

import os
import pickle
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from commune.core import InputError, run
from tests.cli.running import commune, commune_json
from tests.core.arena.bots.test_revisions import BOT, commit, digest, twin, write

CAREFUL = """
def load(model):
    try:
        return model()
    except (OSError, KeyError, ValueError):
        return 2
"""


def bot(imports, model):
    return BOT.format(f"{imports}\n{CAREFUL}", f"load(lambda: {model})")


def test_each_bot_unpickles_the_class_of_its_own_helper():
    for folder, doubt in (("a", 0.2), ("b", 0.7)):
        model = "pickle.loads((HERE / 'm.pkl').read_bytes()).doubt"
        write({f"{folder}/bot.py": bot("import pickle, net", model)})
        write({f"{folder}/net.py": f"class Model:\n    doubt = {doubt}"})
        Path(folder, "m.pkl").write_bytes(b"cnet\nModel\n" + pickle.STOP)
    assert digest("a/bot.py", "b/bot.py") == digest(twin(0.2), twin(0.7))


def test_a_file_finds_its_packages_resources():
    model = "(files(__package__) / 'data' / 'm.txt').read_text()"
    write({"pkg/bot.py": bot("from importlib.resources import files", model)})
    write({"pkg/__init__.py": "", "pkg/data/m.txt": "0.4"})
    assert digest("pkg/bot.py", "odds") == digest(twin(0.4), "odds")


def test_a_revision_that_goes_by_the_files_dates_is_refused():
    model = "max(HERE.glob('step*.txt'), key=os.path.getmtime).read_text()"
    commit({"bot.py": bot("", model), "step500.txt": "0.95", "step1000.txt": "0.1"})
    os.utime("step500.txt", (10**9, 10**9))
    with pytest.raises(InputError, match="not by date"):
        digest("bot.py@main", "odds")


def test_a_revision_does_not_play_on_without_a_model_that_the_trial_never_needed():
    model = "(HERE / 'm.txt').read_text() if view.hand_number > 32 else 0.4"
    commit({"bot.py": bot("", model), ".gitignore": "m.txt", "m.txt": "0.4"})
    result = run(strategies=["bot.py@main", "odds"], games=2, jobs=1, rules={"lives": 25})
    assert "git does not hold m.txt" in result.faults[0].message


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
