from commune.core.arena.table.scoresheet cimport Scoresheet
