"""Asks any OpenAI-compatible endpoint for each move. Set OPENAI_API_KEY if it needs a key."""

import json
import os
import time
import urllib.error
import urllib.request
from typing import Any

from commune.core import InputError, Strategy


class LanguageModel(Strategy):
    """Tells a model the rules and the decision, and tells it again if its move is not legal."""

    url: str = "http://127.0.0.1:8000/v1"
    model: str = "default"
    tries: int = 4
    patience: float = 1.0  # Seconds before the first retry. Each later one waits twice as long.

    def decide(self, view: Any) -> object:
        messages = [
            {"role": "system", "content": f"Play to win. The rules:\n{view.rules.describe()}"},
            {"role": "user", "content": view.to_text()},
        ]
        for attempt in range(self.tries):
            try:
                reply = self.ask(messages)
                view.note(reasoning=reply[-200:], tries=attempt + 1)
                return view.parse_move(reply)
            except InputError as error:
                problem = str(error)
                messages.append({"role": "assistant", "content": reply})
                messages.append({"role": "user", "content": problem})
            except OSError as error:
                if (
                    isinstance(error, urllib.error.HTTPError)
                    and error.code < 500
                    and error.code != 429
                ):
                    raise
                problem = str(error)
                time.sleep(self.patience * 2**attempt)
        raise RuntimeError(f"no legal move in {self.tries} tries: {problem}")

    bid = respond = draw = claim = bet = declare = decide

    def ask(self, messages: list[dict[str, str]]) -> str:
        key = os.environ.get("OPENAI_API_KEY", "none")
        request = urllib.request.Request(
            f"{self.url}/chat/completions",
            json.dumps({"model": self.model, "messages": messages}).encode(),
            {"Content-Type": "application/json", "Authorization": f"Bearer {key}"},
        )
        with urllib.request.urlopen(request, timeout=60) as response:
            return str(json.load(response)["choices"][0]["message"]["content"] or "")
