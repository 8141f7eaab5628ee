"""Alon, Athitsos and Sclaroff, "Accurate and efficient gesture spotting via pruning and subgesture reasoning".

dense       section 3.1: continuous dynamic programming
models      section 3.2: the models, and the classifiers that are learned for their frames
sparse      section 3.2: Algorithm 1
table       the state that either kernel advances
relations   section 3.3: when one path contains another; section 5: learning the lists
candidates  section 3.3: the candidate list and the spotting rules
spotter     `cdp`, `cdpp` and `cdpps`
"""
