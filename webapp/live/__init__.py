"""From frames or samples to detections, and on to actions. Nothing here needs a request."""
