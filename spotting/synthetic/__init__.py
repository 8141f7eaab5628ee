"""Made-up strokes and a model of a hand, for the starter vocabularies, for fitting weights, and for the tests."""
