"""Motion and hands that are nobody's: for the starter vocabularies, the fit and the tests."""
