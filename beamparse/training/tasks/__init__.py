"""What each task teaches a network. A module has the name of its row in pipeline/tasks.py."""
