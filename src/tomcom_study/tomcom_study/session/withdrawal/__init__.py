"""Taking a person out of a study, with all that was made from her data."""
