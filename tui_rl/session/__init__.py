"""What the app does, without a screen. A Worker drives a Session, and reports in events."""
