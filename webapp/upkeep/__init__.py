"""What a worker does besides answering: its chores and health, taking turns, and keeping the screen on."""
