"""Reading users' files, with errors that name the place."""
