"""Map to World: a finite decision process, and how its states are named and drawn."""
