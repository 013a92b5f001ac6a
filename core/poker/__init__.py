"""Community-card poker."""
