"""The shipped behavior trees, as package data."""
