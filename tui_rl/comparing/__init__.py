"""Many runs side by side: every combination of settings on the same seeds."""
