"""Limits of the guides, their explanations and their simulation."""

MAX_OVERTURNING_ANSWERS = 8

MAX_EVALUATED_CASES = 100_000
MAX_SIMULATED_QUESTIONS = 60  # nobody answers more; a simulated consultation is cut off there
