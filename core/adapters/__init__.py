"""Strategies that seat the bots of other arenas.

Each module has `refusal(rules, players, location)`, which says why it cannot play a table, and
`adapted(source, ...)`, which makes the strategy.
"""
