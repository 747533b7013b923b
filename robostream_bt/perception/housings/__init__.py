"""The built-in shape estimator: a housing, and a tray with a front and a handle that slides in it."""
