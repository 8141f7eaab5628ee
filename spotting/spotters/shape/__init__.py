"""The default spotter, which ignores a gesture's place, and tolerates a range of sizes and speeds.

Two finders offer matches with their log odds, and one decision chooses among them:

    learned   finds poses and motions, of one hand or two, with Alon's DP on learned vectors
    strokes   finds what a fingertip draws, by its outline
    decide    lets overlapping matches compete, and waits for supergestures
"""
