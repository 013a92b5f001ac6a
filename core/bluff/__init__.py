"""The bluffing games: Commune, Liars Cards and Five Card Menteur."""
