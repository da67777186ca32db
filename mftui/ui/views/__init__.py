"""What the main screen can show: one view at a time."""
