"""What a life is worth to `shark` in the bluffing games."""

from functools import lru_cache


@lru_cache(maxsize=4096)
def gain_from(lives: tuple[int, ...], seat: int, loser: int) -> float:
    """The value of that seat's losing the hand: 0 is one's own loss, and 1 an average rival's.

    Against a rival, the chance of lasting longer is taken to be one's share of the two seats' lives.
    """
    rivals = [other for other, left in enumerate(lives) if left and other != seat]
    mine = lives[seat]

    def standing(loss: int) -> float:
        own = mine - (loss == seat)
        return sum([own / (own + lives[rival] - (rival == loss)) for rival in rivals])

    floor, average = standing(seat), sum(map(standing, rivals)) / len(rivals)
    return (standing(loser) - floor) / (average - floor)
