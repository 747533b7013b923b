"""Clients of vision-language models."""
