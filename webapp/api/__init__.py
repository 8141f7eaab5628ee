"""The JSON API: a blueprint for each resource."""
