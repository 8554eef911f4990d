"""A marker stream for other instruments, by Lab Streaming Layer."""
