"""The published filters, which keep one distribution for each aspect."""
