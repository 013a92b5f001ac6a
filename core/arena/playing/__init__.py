"""Playing games and blocks: what runs inside a worker."""
