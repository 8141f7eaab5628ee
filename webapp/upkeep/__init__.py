"""What a worker does besides answering: periodic chores, its health check, queueing requests, and helper processes."""
