"""Models that give the labels which people did not."""
