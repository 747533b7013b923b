"""What each maker's driver adds to ros2_control: how its arm stops by itself, and how it is made to go on."""
