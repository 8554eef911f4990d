"""What the reports share: the page, the look of figures, and tidy CSV files."""
