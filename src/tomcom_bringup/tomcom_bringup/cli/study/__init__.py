"""`tomcom study`: plan, rehearse, run and report a user study."""
