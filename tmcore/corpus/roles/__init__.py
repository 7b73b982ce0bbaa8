"""Guesses what each file is for, from its name, its folder and its columns."""
