import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from commune.core import InputError, make_view
from tests.cli.running import commune, commune_json, write_bot

EXAMPLE = Path(__file__).parents[2] / "examples" / "language_model.py"


@pytest.fixture
def model():
    """It is busy at first, then talks nonsense once, and then makes the move of the example."""
    asked = []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            if len(asked) == 1:
                return self.send_error(429)
            move = re.search(r'"Move: (.*)"', asked[-1]["messages"][1]["content"])[1]
            reply = "Hmm." if len(asked) == 2 else f"Better not to fold.\n**Move:** {move}"
            self.send_response(200)
            self.end_headers()
            return self.wfile.write(
                json.dumps({"choices": [{"message": {"content": reply}}]}).encode()
            )

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"{EXAMPLE},url=http://127.0.0.1:{server.server_port}/v1,patience=0.01", asked
        server.shutdown()


def test_it_plays_with_retries_and_a_recorded_run_never_asks_again(model):
    bot, asked = model
    games = ("-v", "bluff", "-v", "iron-cross-hi-lo", "--rule", "max_hands=2", "-n", 4, "-j", 1)
    assert commune_json("run", "-s", bot, "-s", "honest", *games, "--record")["faults"] == []
    assert "cannot read" in asked[2]["messages"][-1]["content"]
    calls = len(asked)
    assert "Better not to fold" in commune("replay", 24).stdout
    commune("export", "--per", "decision")
    commune("report", "--html", "r.html", "--leaks")
    commune("replay", "--worst", "language_model")
    assert len(asked) == calls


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
