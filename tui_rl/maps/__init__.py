"""The model of a map, and our own format. `dialects` reads other people's."""
