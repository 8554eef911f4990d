"""The banks for tasks whose rules do not say what happens."""
