"""Teaching the `learned` policy when to speak."""
