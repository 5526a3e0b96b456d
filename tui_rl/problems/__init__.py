"""From any source to a Problem: a world, the settings in force, and its optimum."""
