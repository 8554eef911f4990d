"""What the observer's page is sent."""
