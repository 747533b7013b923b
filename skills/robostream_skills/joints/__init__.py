"""Skills for parts on joints: sliding them open and shut, and pressing sprung ones."""
