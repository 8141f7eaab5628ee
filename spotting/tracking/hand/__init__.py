"""The default tracker, which is built round MediaPipe's two hand models."""
