"""FetchFruit (Fukuchi et al., 2022): an observer watches an actor fetch an apple or a pear."""
