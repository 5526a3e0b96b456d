"""The figures and exercises of a course, each a file of words and ordinary commands."""
