"""The learned matcher, which finds poses and motions of one hand or two.

Each frame passes through these modules in turn:

    frames     resamples the hands at an even rate
    features   describes each hand, in palm lengths
    network    encodes that as a unit vector, just as it has encoded the rows of every take
    table      is Alon's DP on those vectors, and says how well each take would end here
    measure    compares the best few matches with their takes, their rivals and the motion round them
    network    verifies them, which gives their log odds

`training/` makes the weights with the same modules.
"""
