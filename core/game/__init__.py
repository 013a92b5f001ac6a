"""What every family of games provides, and what every strategy inherits."""
