"""What a worker does besides answering: its chores, its health, and keeping the screen on."""
