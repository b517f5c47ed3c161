"""One transition system a task."""
