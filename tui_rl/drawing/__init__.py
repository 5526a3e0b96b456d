"""Pictures and charts made of characters, for the app and the command line alike."""
