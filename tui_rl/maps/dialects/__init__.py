"""Other people's formats. All guessing about a file happens here."""
