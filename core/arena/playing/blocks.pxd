from commune.core.arena.playing.scoresheet cimport Scoresheet
