"""FetchFruit as a study: in each trial she watches scenes, and names the fruit with a key."""
