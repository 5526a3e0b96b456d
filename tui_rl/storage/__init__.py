"""The file of a saved run, its migrations, and the folder that holds the runs."""
