"""The banks for tasks in which chance has a say."""
