"""The verdict and the findings for a problem and any Q-table, as data and in words."""
