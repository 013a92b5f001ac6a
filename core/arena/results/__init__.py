"""Reading a run file back: leaderboards, statistics, replays and exports."""
