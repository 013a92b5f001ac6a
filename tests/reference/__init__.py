"""A second, slow and obvious implementation of the rules, to check the product against.

It shares no code with the product. Cards are text ("As", "Joker") and bids are their canonical
text ("two-pair J 3").

    cards     ranks, suits and decks
    ranking   best high, ace-to-five low and points
    bluff     Commune and Liars Cards: bids, truth and odds
    menteur   Menteur: bids, truth and odds
    referee   whole bluffing games: openers, losers and places
    poker     each poker variant's hands, and the shares of one pot
"""
