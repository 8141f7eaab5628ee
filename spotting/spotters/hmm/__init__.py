"""Lee and Kim, "Hand gesture spotting using hidden Markov models".

codes       the vector quantiser
baum_welch  re-estimation of a discrete HMM
models      a left-right model for each form of each gesture
network     section 2.1: the threshold model and the gesture spotting network
endpoints   section 2.2: the end-point detector
spotter     `hmm`
"""
