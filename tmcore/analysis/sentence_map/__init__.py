"""The map: sentences as points, with those spelt alike close together."""
