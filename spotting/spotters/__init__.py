"""The spotting methods. `registry` names them, `base` has their interface, and `snapshot` has what they show."""
