import json
import re
import runpy
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from commune.core import InputError, make_view
from tests.cli.running import commune, commune_json, write_bot
from tests.libraries import openai

EXAMPLE = Path(__file__).parents[2] / "examples" / "language_model.py"


def said(content, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return 200, {}, {"choices": [choice]}


def failed(status, message="Busy.", code=None, **headers):
    return status, headers, {"error": {"message": message, "code": code}}


@pytest.fixture
def model():
    """It gives its `answers`, and after them makes the move of the prompt's example."""
    model = SimpleNamespace(asked=[], answers=[])

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            model.asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            move = re.search(r'"Move: (.*)"', model.asked[-1]["messages"][1]["content"])[1]
            usual = said(f"Better not to fold.\n**Move:** {move}")
            status, headers, body = model.answers.pop(0) if model.answers else usual
            self.send_response(status)
            for name, value in (headers | {"Content-Type": "application/json"}).items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        model.url = f"http://127.0.0.1:{server.server_port}/v1"
        yield model
        server.shutdown()


@pytest.fixture
def decide(model, monkeypatch):
    """Gives the move after those answers. Its waits are noted, and take no time."""
    model.waits = []
    monkeypatch.setattr(time, "sleep", model.waits.append)

    def decide(*answers):
        model.answers += answers
        bot = runpy.run_path(EXAMPLE)["LanguageModel"](url=model.url)
        return str(bot.bet(make_view("holdem", "As Kd")))

    return decide


def test_it_plays_with_retries_and_a_recorded_run_never_asks_again(model):
    bot, asked = f"{EXAMPLE},url={model.url},patience=0.01", model.asked
    model.answers += [failed(429), said("Hmm.")]
    games = ("-v", "bluff", "-v", "iron-cross-hi-lo", "--rule", "max_hands=2", "-n", 2, "-j", 1)
    job = ("run", "-s", bot, "-s", "honest", *games, "--record")
    assert commune_json(*job, loaded=["openai.resources.chat"])["faults"] == []
    (second_try,) = [one["messages"] for one in asked if len(one["messages"]) > 2]
    assert (second_try[2]["content"], "cannot read" in second_try[3]["content"]) == ("Hmm.", True)
    calls = len(asked)
    assert "Better not to fold" in commune("replay", 10).stdout
    commune("export", "--per", "decision")
    commune("report", "--html", "r.html", "--leaks")
    commune("replay", "--worst", "language_model")
    assert len(asked) == calls


def test_it_waits_as_long_as_it_is_told_and_else_ever_longer(model, decide):
    soon = formatdate(time.time() + 1000, usegmt=True)
    told = [failed(429, Retry_After="150"), failed(429, retry_after_ms="2500")]
    others = [failed(503), (200, {}, failed(502)[2]), failed(503, Retry_After=soon)]
    assert decide(*told, *others) == "call"
    assert model.waits == [150, 2.5, 4, 8, pytest.approx(1000, abs=300)]


@pytest.mark.parametrize(
    "answer", [failed(429, "Top up.", "insufficient_quota"), failed(400, "Top up.")]
)
def test_what_waiting_cannot_mend_fails_at_once_in_the_servers_words(model, decide, answer):
    with pytest.raises(openai.APIStatusError, match="Top up"):
        decide(answer)
    assert len(model.asked) == 1


@pytest.mark.parametrize("content", ["Move: raise 120", None])
def test_a_reply_that_was_cut_off_is_not_played(model, decide, content):
    assert decide(said(content, "length"), said("Move: raise 1200")) == "raise 1200"
    assert "cut off" in model.asked[1]["messages"][-1]["content"]


def test_content_may_come_in_parts(decide):
    parts = [{"type": "thinking", "text": "Move: fold"}]
    parts += [{"type": "text", "text": "Move: raise 1"}, {"type": "text", "text": "00"}]
    assert decide(said(parts)) == "raise 100"


def test_more_jobs_are_suggested_when_the_workers_wait():
    bot = write_bot(
        Path("slow.py"),
        "def bid(self, view):\n    time.sleep(0.15)\n    return view.legal_moves[-1]",
    )
    assert "More --jobs" in commune("run", "-s", bot, "-s", "honest", "-n", 10).stderr


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("raise 60", "raise 60"),
        ("I could fold, but the odds are good.\n\nAction: **Call**.", "call"),
        ('```json\n{"move": "raise to 80", "why": "value"}\n```', "raise 80"),
        ("That is too much. I fold.", "fold"),
        ("I'll raise to 1,000", "raise 1000"),
    ],
)
def test_a_reply_is_read(reply, move):
    assert str(make_view("holdem", "As Kd").parse_move(reply)) == move


@pytest.mark.parametrize("reply", ["raise 5", "either call or fold", ""])
def test_a_reply_with_no_one_legal_move_is_refused(reply):
    with pytest.raises(InputError):
        make_view("holdem", "As Kd").parse_move(reply)


def test_a_bid_must_beat_the_last():
    view = make_view("commune", "Ks", moves=["pair 9"])
    assert '"pair 9"' in view.to_text()
    assert str(view.parse_move("I bid three kings")) == "trips K"
    with pytest.raises(InputError, match="not legal"):
        view.parse_move("pair 5")
