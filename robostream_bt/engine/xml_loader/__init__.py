"""From XML files to nodes: read, resolve, check, build."""
