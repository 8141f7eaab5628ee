"""The methods. `registry` names them, `base` has their interface, and `snapshot` what they show."""
