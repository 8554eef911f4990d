"""Fitting the human model to past runs, by the likelihood of what people chose."""
