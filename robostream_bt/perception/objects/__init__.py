"""From masks to objects: joining, parting, recognising and resting them on one another."""
