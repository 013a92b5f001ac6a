import shutil
from functools import cache
from pathlib import Path

import pytest

from tests.cli.running import commune, commune_json, write_bot

ROOT = Path(__file__).parents[2]
JOB = ["run", "-v", "commune", "-v", "menteur", "-v", "padre", "-n", 9, "--rule", "max_hands=6"]
GLOBALS = """
def bid(self, view):
    return random.choice(view.legal_moves[: numpy.random.randint(1, 99)])
"""


def result(*arguments, bots=("globals.py", "random", "honest"), **options):
    write_bot(Path("globals.py"), GLOBALS)
    Path("globals.py").write_text("import numpy, random\n" + Path("globals.py").read_text())
    data = commune_json(
        *JOB, *(word for bot in bots for word in ("-s", bot)), *arguments, **options
    )
    assert data["faults"] == []
    del data["timing"]
    return data


@cache
def with_one_worker():
    return result("-j", 1)


@pytest.mark.parametrize(
    ("jobs", "env"),
    [
        (3, {"PYTHONHASHSEED": "1"}),
        (2, {"COMMUNE_START_METHOD": "spawn", "PYTHONHASHSEED": "2"}),
        (2, {"COMMUNE_START_METHOD": "forkserver"}),
    ],
)
def test_workers_start_method_and_hash_seed_change_nothing(jobs, env):
    assert result("-j", jobs, env=env) == with_one_worker()


def test_only_the_seed_changes_the_digest_and_not_order_or_labels():
    digest = with_one_worker()["digest"]
    assert result("-j", 1, bots=("z=honest", "a=random", "m=globals.py"))["digest"] == digest
    assert result("-j", 1, "--seed", 2**128 - 1)["digest"] != digest


def test_interpreted_and_compiled_agree_in_every_variant():
    for folder in ("cli", "configs", "core", "seeds", "strategies"):
        ignored = shutil.ignore_patterns("*.so")
        shutil.copytree(ROOT / folder, Path("plain/commune", folder), ignore=ignored)
    plain = {"PYTHONPATH": str(Path("plain").resolve())}
    version = commune("--version", env=plain).stdout
    assert "(interpreted)" in version
    assert "(compiled)" in commune("--version").stdout
    job = ["run", "-v", "all", "-s", "random", "-s", "honest", "-n", 2, "--rule", "max_hands=2"]
    job += ["--move-timeout", 0, "-j", 1]
    assert commune_json(*job, env=plain)["digest"] == commune_json(*job)["digest"]
    assert "interpreted" in commune("variants", env=plain).stderr


def test_sets_of_moves_and_draws_during_import_repeat():
    body = """
    import random
    LUCK = random.randrange(1000)
    def pick(self, moves):
        return list(moves)[(self.LUCK + self.rng.randrange(9)) % len(moves)]
    def bid(self, view):
        return self.pick({*view.legal_moves[:2], view.legal_moves[-1]})
    def bet(self, view):
        return self.pick({FOLD, CALL, raise_to(view.min_raise_to) if view.min_raise_to else CALL})
    def declare(self, view):
        return self.pick({HIGH, LOW, BOTH})
    """
    job = ["run", "-v", "commune", "-v", "padre", "-n", 3, "-j", 1]
    job += ["-s", write_bot(Path("sets.py"), body)]
    one, other = (commune_json(*job, env={"PYTHONHASHSEED": seed}) for seed in "12")
    assert (one["digest"], one["faults"]) == (other["digest"], [])
