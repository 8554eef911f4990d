"""Starting, watching and stopping the nodes of a live run."""
