"""What the participant's page is sent."""
