"""Three boards of nine lit buttons, each on a serial port. See docs/reference/buttons.md."""
