"""Records a strategy's decisions in a file, and finds out which of them have changed."""
