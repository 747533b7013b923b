"""What runs in RLBench's process, in RLBench's world frame and joint angles.

That may be another Python, from 3.8 on: nothing here imports more than NumPy, PyRep and RLBench.
"""
