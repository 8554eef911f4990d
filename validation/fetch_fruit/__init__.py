"""The classifiers that judge the motions of FetchFruit, with their tests and pictures."""
