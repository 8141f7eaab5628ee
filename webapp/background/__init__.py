"""What a worker does besides answering: periodic tasks, its health check, queueing requests, and helper processes."""
