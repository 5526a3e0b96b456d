"""The learners, and the one loop that runs them. Sections are Sutton and Barto's (2018)."""
