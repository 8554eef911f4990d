"""What a study asks of each participant: the study file, the orders and the stages."""
