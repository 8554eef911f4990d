"""`tomcom calibrate`: set a device up."""
