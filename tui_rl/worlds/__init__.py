"""Map to World: a finite decision process, and how its states look on the map."""
