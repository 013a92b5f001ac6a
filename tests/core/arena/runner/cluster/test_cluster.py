"""The command against a real cluster. The workers' folders hold none of the strategies."""

import asyncio
import json
import logging
import os
import signal
import socket
import subprocess
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

from commune.core import run
from commune.core.arena.planning.plan import Batch
from commune.core.arena.runner.cluster.link import Link
from commune.core.arena.runner.cluster.task import play_order
from commune.core.arena.table.chunks import Order
from commune.core.inputs.errors import InputError, JobError
from tests.cli.league import leagues
from tests.cli.running import commune, commune_json, launch, write_bot
from tests.core.arena.bots.processes import assert_all_end, is_alive, wait_until
from tests.core.arena.bots.test_rare_reads import late_reader
from tests.core.arena.runner.cluster.servers import Cluster, game_processes
from tests.libraries import distributed

pytestmark = pytest.mark.skipif(not find_spec(distributed.name), reason="needs the [cluster] extra")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as started:
        started.workers = [started.add_worker(), started.add_worker("--no-nanny")]
        yield started


@contextmanager
def running(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with launch(*arguments, "--format", "json", **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(process, status):
    output, errors = process.communicate(timeout=300)
    assert process.returncode == status, errors
    return json.loads(output or "null"), errors


def test_a_bot_does_not_play_on_without_a_file_that_no_trial_needed(cluster):
    job = ["run", "-s", late_reader("a C library"), "-s", "odds", "--rule", "lives=25", "-n2"]
    error = commune(*job, "--cluster", cluster.address, status=2).stderr
    assert "needs models/w, which the cluster lacks" in error


class Gate:
    """A run of a strategy that, after the first few games, waits for as long as it is shut."""

    def __init__(self):
        self.shut, self.waiting = Path("shut").absolute(), Path("waiting").absolute()
        body = f"""
        def __init__(self):
            from commune.core.arena.process.heartbeat import HEARTBEAT
            while HEARTBEAT.position().game > 6 and os.path.exists("{self.shut}"):
                open(f"{self.waiting}/{{os.getpid()}}", "w").close()
                time.sleep(0.05)
        def bid(self, view):
            return self.rng.choice([view.legal_moves[0], view.legal_moves[-1]])
        """
        bot = write_bot(Path("bots/gated.py"), body)
        self.digest = run(strategies=[bot, "honest"], games=200, jobs=1).digest
        self.arguments = ["run", "-s", bot, "-s", "honest", "-n200", "--move-timeout=0"]
        self.waiting.mkdir()
        self.shut.touch()

    def waiters(self, count=1):
        def enough():
            ids = [int(path.name) for path in self.waiting.iterdir()]
            alive = [psutil.Process(one) for one in ids if psutil.pid_exists(one)]
            alive = list(filter(is_alive, alive))
            return len(alive) >= count and alive

        return wait_until(enough)


def test_every_port_is_on_the_loopback(cluster):
    sockets = [one for process in cluster.processes() for one in process.net_connections()]
    listening = [one.laddr.ip for one in sockets if one.status == psutil.CONN_LISTEN]
    assert set(listening) == {"127.0.0.1"}


def test_a_league_sends_its_copies_and_gives_the_same_digest(cluster):
    for level in "10":
        leagues.write_player("bot.py", "float(open('level').read())")
        leagues.write("level", level)
        for path in ("here.db", "there.db"):
            if level == "1":
                leagues.new("-s", "odds", "-s", "first=bot.py", path=path)
            leagues.add("bot.py", path=path)
    Path("bot.py").unlink()
    there = leagues.play(40, "--cluster", cluster.address, path="there.db")
    assert (there["digest"], there["faults"]) == (leagues.play(40, path="here.db")["digest"], [])


def test_files_travel_and_faults_are_as_on_one_machine(cluster):
    reader = """
    def bid(self, view):
        import helper
        return helper.choose(view, int(open(os.path.dirname(__file__) + "/data/n.txt").read()))
    """
    write_bot(Path("bots/reader.py"), reader)
    Path("bots/helper.py").write_text("choose = lambda view, n: view.legal_moves[-n]")
    Path("bots/data").mkdir()
    Path("bots/data/n.txt").write_text("1")
    write_bot(Path("bots/raises.py"), "def bid(self, view):\n    print('here I go')\n    1 / 0")
    write_bot(Path("bots/dies.py"), "def bid(self, view):\n    os.kill(os.getpid(), 9)")
    Path("mute.sh").write_text("""read l; echo '{"protocol": 1, "decisions": ["bid"]}'""")
    entries = ["-s", "bots/", "-s", "honest", "-s", "exec:sh mute.sh"]
    before = [one for one in cluster.processes() if "start_afresh" not in " ".join(one.cmdline())]

    local = commune_json("run", *entries, "-n15", "-j1")
    commune("run", *entries, "-n10", "--cluster", cluster.address, "--out", "run.db")
    resumed = commune("resume", "run.db", "-n15", "--cluster", cluster.address, "--format", "json")

    remote = json.loads(resumed.stdout)
    assert (remote["digest"], remote["faults"]) == (local["digest"], local["faults"])
    assert {fault["strategy"] for fault in remote["faults"]} == {"raises", "dies", "mute"}
    assert "here I go" in resumed.stderr
    assert all(map(is_alive, before))


@pytest.mark.parametrize(
    ("allowed", "losses"), [("0", 2), pytest.param("3", 9, marks=pytest.mark.slow)]
)
def test_a_run_outlasts_more_lost_workers_than_dask_allows(
    allowed, losses, tmp_path_factory, monkeypatch
):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", allowed)
    gate = Gate()
    with closing(Cluster(tmp_path_factory.mktemp("losing"))) as own:
        nanny = own.add_worker()
        with running(*gate.arguments, "--cluster", own.address) as job:
            for _ in range(losses):
                (waiter, *_) = gate.waiters()
                next(one for one in waiter.parents() if one.ppid() == nanny.pid).kill()
                assert_all_end([waiter])
            gate.shut.unlink()
            assert finish(job, 0)[0]["digest"] == gate.digest


def test_compare_takes_a_revision_along(cluster):
    bot = write_bot(Path("bot.py"), "def bid(self, view):\n    return view.legal_moves[0]")
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
    for step in (["init"], ["add", "bot.py"], [*identity, "commit", "-m", "First"]):
        subprocess.run(["git", *step], check=True, capture_output=True)
    bot.write_text("from commune.strategies.odds import Odds\nclass Bot(Odds): pass")
    job = ("compare", "bot.py", "bot.py@HEAD", "-p2", "--elo0", -150)
    local, remote = commune_json(*job, "-j1"), commune_json(*job, "--cluster", cluster.address)
    assert [remote[key] for key in ("verdict", "games", "elo")] == [
        local[key] for key in ("verdict", "games", "elo")
    ]


def test_a_library_that_the_workers_lack_is_not_the_strategys_fault(cluster):
    write_bot(Path("bots/bot.py"), "import only_here\nbid = print")
    Path("site").mkdir()
    Path("site/only_here.py").touch()
    arguments = ["run", "-s", "bots/bot.py", "--cluster", cluster.address]
    error = commune(*arguments, status=5, env={"PYTHONPATH": "site"}).stderr
    assert "a worker of the cluster cannot play" in error
    assert "No module named 'only_here'" in error


def test_ctrl_c_stops_endless_orders_and_idle_workers_leave_nothing(cluster):
    gate = Gate()
    with running(*gate.arguments, "--cluster", cluster.address, real=True) as job:
        waiters = gate.waiters()
        job.send_signal(signal.SIGINT)
        assert not finish(job, 130)[0]["complete"]
    assert_all_end(waiters)
    wait_until(lambda: not any(map(game_processes, cluster.workers)))
    # The files go just after the processes. Unlike rglob, walk allows for a folder that vanishes.
    wait_until(lambda: all("gated.py" not in files for _, _, files in os.walk(cluster.folder)))


def test_a_killed_worker_changes_nothing(cluster):
    gate = Gate()
    with running(*gate.arguments, "--cluster", cluster.address) as job:
        gate.waiters(2)
        victim = cluster.workers.pop()
        orphans = game_processes(victim)
        victim.kill()
        assert orphans
        assert_all_end(orphans)
        gate.shut.unlink()
        assert finish(job, 0)[0]["digest"] == gate.digest


@contextmanager
def worker_of_another_version(cluster):
    other = Path("other/commune_arena-0.0.1.dist-info").absolute()
    other.mkdir(parents=True)
    (other / "METADATA").write_text("Metadata-Version: 2.1\nName: commune-arena\nVersion: 0.0.1\n")
    stranger = cluster.add_worker("--no-nanny", env={"PYTHONPATH": str(other.parent)})
    try:
        yield
    finally:
        stranger.kill()
        stranger.wait()


def test_a_worker_with_another_version_is_refused_whenever_it_joins(cluster):
    gate = Gate()
    with running(*gate.arguments, "--cluster", cluster.address) as job:
        gate.waiters()
        with worker_of_another_version(cluster):
            assert "it has commune 0.0.1" in finish(job, 5)[1]
            error = commune("resume", "--cluster", cluster.address, status=5).stderr
            assert "is refused: it has commune 0.0.1" in error


def test_orders_cut_off_by_a_refusal_do_not_blame_the_scheduler(cluster):
    async def refuse_and_play(link):
        keeping = asyncio.create_task(link.keep())
        await asyncio.to_thread(wait_until, lambda: link.threads)
        with worker_of_another_version(cluster), pytest.raises(JobError, match="is refused"):
            await keeping
        with pytest.raises(JobError, match="is refused"):
            await link.play(Order(start=0, stop=1, batch=Batch(stop=1)))

    with closing(Link(cluster.address, b"")) as link:
        asyncio.run(refuse_and_play(link))


def test_dask_is_quiet_past_hanging_up_and_only_until_the_job_ends(cluster, monkeypatch):
    sender, keep, is_loud = logging.getLogger("distributed.batched"), Link.keep, []

    async def keep_and_listen(link):
        try:
            await keep(link)
        finally:
            is_loud.append(sender.isEnabledFor(logging.INFO))

    monkeypatch.setattr(Link, "keep", keep_and_listen)
    run(strategies=["honest"], games=4, cluster=cluster.address)
    assert wait_until(lambda: is_loud) == [False]
    assert wait_until(lambda: sender.isEnabledFor(logging.INFO))


def test_an_order_from_another_version_is_refused_unread():
    with pytest.raises(JobError, match=r"this is 0\.0\.1"):
        play_order("0.0.1", "job", b"not a pickle", b"nor this")


def test_workers_come_and_go_and_a_lost_scheduler_leaves_a_run_that_resumes(tmp_path_factory):
    gate = Gate()
    with closing(Cluster(tmp_path_factory.mktemp("doomed"))) as doomed:
        with running(*gate.arguments, "--cluster", doomed.address) as job:
            assert "Waiting for a worker" in job.stderr.readline()
            leaver = doomed.add_worker("--no-nanny")
            waiters = gate.waiters()
            leaver.terminate()
            assert_all_end(waiters)
            doomed.add_worker("--no-nanny")
            waiters = gate.waiters()
            doomed.scheduler.kill()
            error = finish(job, 5)[1]
        assert_all_end(waiters)
    assert f"lost the Dask scheduler at {doomed.address}" in error
    assert "Traceback" not in error
    gate.shut.unlink()
    assert 0 < commune_json("report")["games"] < 200
    assert commune_json("resume", "-j1")["digest"] == gate.digest


def test_an_address_where_nothing_listens_is_a_clear_error():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        error = commune("run", "-s", "honest", "--cluster", address, status=5).stderr
    assert error.startswith(f"Error: no Dask scheduler answers at {address}.")


@pytest.mark.parametrize("address", ["", "scheduler", "127.0.0.1:99999", "ftp://127.0.0.1:1"])
def test_what_is_no_address_is_bad_input(address):
    with pytest.raises(InputError, match="not a scheduler's address"):
        run(strategies=["honest"], cluster=address)


def test_measures_travel_and_give_what_they_do_on_one_machine(cluster):
    Path("third.py").write_text("PARTS = 3")
    Path("m.py").write_text(
        "import third\nfrom commune.core import measure\n\n"
        "@measure\ndef length(game):\n    return len(game.hands) / third.PARTS\n"
    )
    options = {"strategies": ["odds"], "games": 40, "measures": ["m.py"]}
    there, here = run(cluster=cluster.address, **options), run(jobs=1, **options)
    assert there.variants == here.variants
    assert there.variants["commune"].measures["length"]["count"] == 40
