"""The default filter: a bank of weighted hypotheses about her belief, and its smoother."""
