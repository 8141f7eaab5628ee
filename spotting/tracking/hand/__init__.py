"""The default tracker, round MediaPipe's two hand models."""
