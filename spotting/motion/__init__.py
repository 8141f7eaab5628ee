"""What the spotters share: ways to cut, resample and compare the hand's path."""
