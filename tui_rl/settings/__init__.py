"""Each setting, declared once, and how its value is read and written."""
