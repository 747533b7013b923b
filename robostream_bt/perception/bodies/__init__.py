"""Objects that are no primitive: each becomes one solid of several pieces, named by its form."""
