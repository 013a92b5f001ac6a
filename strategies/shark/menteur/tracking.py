"""Follows the Menteur hand round the table, from the cards last seen through draws and claims."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from commune.core import Bid, RespondView
from commune.strategies.shark.menteur.hands import Cards, bearing_out, kept_for, raise_chance
from commune.strategies.shark.menteur.profile import Profile

STORIES = 2  # How many explanations are carried from one claim to the next.


class Claim(NamedTuple):
    seat: int
    bid: Bid
    over: Bid | None
    swapped: int  # Five for the first claim, whose cards are all new.


class Story(NamedTuple):
    """One explanation of the claims so far."""

    chance: float
    cards: Cards  # Those that it puts in the hand. The rest could be anything.
    is_true: bool  # Of the latest claim.


def claims_in(history: Sequence[Any]) -> list[Claim]:
    """After the first claim, each turn is three moves: accept, swap and claim."""
    claims: list[Claim] = []
    for place in range(0, len(history), 3):
        seat, bid = history[place]
        over, swapped = (claims[-1].bid, history[place - 1].move.count) if claims else (None, 5)
        claims.append(Claim(seat, bid, over, swapped))
    return claims


def is_least(claim: Claim) -> bool:
    return claim.bid.level == (0 if claim.over is None else claim.over.level + 1)


def stories(view: RespondView, profiles: Mapping[int, Profile]) -> list[Story]:
    """What may have become of the hand since this seat passed it on, or since the deal."""
    claims = claims_in(view.history)
    own = [place for place, claim in enumerate(claims) if claim.seat == view.seat]
    told = [Story(1.0, view.seen[-1] if own else (), True)]
    for claim in claims[own[-1] + 1 if own else 0 :]:
        likeliest = sorted(told, key=lambda story: -story.chance)[:STORIES]
        profile = profiles[claim.seat]
        told = [new for old in likeliest for new in _sequels(view.rules, old, claim, profile)]
    total = sum([story.chance for story in told])
    return [Story(chance / total, cards, is_true) for chance, cards, is_true in told]


def _sequels(rules: Any, story: Story, claim: Claim, profile: Profile) -> Iterator[Story]:
    """The two ways on: the draw bore the claim out, or it is a lie."""
    bid = claim.bid
    kept = kept_for(bid, story.cards, 5 - claim.swapped)
    thrown = [card for card in story.cards if card not in kept]
    holds = rules.odds(bid, kept, 5 - len(kept), thrown)
    can_raise = 1.0 if claim.over is None else raise_chance(rules, claim.over, kept)
    bluffs, least = profile.bluffs.value, profile.least_lies.value

    # A seat that tells all it holds makes no claim that leaves kickers out.
    is_vague = bid.level + 1 < len(rules.bids) and rules.bids[bid.level + 1].ranks[:-1] == bid.ranks
    picks_it = 1 - profile.full_truths.value if is_vague else 0.3 + 0.7 * profile.full_truths.value
    truthful = holds * picks_it

    # A lie is the least raise, or imitates a true claim, or is plucked from the air.
    invented = 0.6 * truthful / max(can_raise, 1e-9) + 0.02 * 0.2 ** len(bid.ranks)
    lies = 1 - can_raise * (1 - bluffs)
    lying = lies * (least * is_least(claim) + (1 - least) * invented) * (1 - holds)

    yield Story(story.chance * (truthful * (1 - bluffs) + 1e-7), bearing_out(bid, kept), True)
    yield Story(story.chance * lying, kept, False)
