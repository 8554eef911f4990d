"""Planning and requesting the arm's reaches."""
