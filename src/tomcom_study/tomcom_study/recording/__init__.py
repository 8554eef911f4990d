"""Reading and writing recordings and action logs."""
