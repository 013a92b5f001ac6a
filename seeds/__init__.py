"""Named seed sets, and the recorded behaviour of the bundled strategies."""
