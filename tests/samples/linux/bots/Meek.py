from helper import PICK

from commune.core import CHALLENGE, Strategy


class Meek(Strategy):
    def bid(self, view):
        return CHALLENGE if view.last_bid else view.legal_bids[PICK]
