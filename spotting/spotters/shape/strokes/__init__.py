"""The finder of strokes. Each new step of the hand's path passes through these modules in turn:

propose   pruned continuous DP on directions says which templates may end here
search    finds where each of them would have started
measure   compares that stretch of the path with the template
score     turns the measures into log odds, with a small fitted network
"""
