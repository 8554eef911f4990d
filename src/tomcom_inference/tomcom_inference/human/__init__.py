"""The model of the person: what she perceives and how she chooses."""
