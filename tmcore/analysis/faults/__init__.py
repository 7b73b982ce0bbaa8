"""What is wrong with a system's output, apart from its quality."""
