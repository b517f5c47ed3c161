"""The arithmetic of inference, for each instruction set."""
