from commune.core import CHALLENGE, Strategy

from helper import PICK


class Meek(Strategy):
    def bid(self, view):
        return CHALLENGE if view.last_bid else view.legal_bids[PICK]
