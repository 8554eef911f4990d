"""What a trial takes from her earlier trials, and from earlier participants."""
