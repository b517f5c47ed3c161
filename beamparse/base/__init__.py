"""What every layer uses: errors, limits, files, memory and strings."""
