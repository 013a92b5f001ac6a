"""Kuhn poker. A strategy defines `pass_or_bet(view)`, and returns PASS or BET."""

from commune_kuhn.views import BET, JACK, KING, PASS, QUEEN, KuhnSummary, KuhnView, Move

__all__ = ["BET", "JACK", "KING", "PASS", "QUEEN", "KuhnSummary", "KuhnView", "Move"]
