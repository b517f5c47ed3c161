"""The trainable network, its objectives and its optimizers."""
