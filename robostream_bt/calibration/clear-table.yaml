# What a simulator calibrates over, unless it is given a scene.
format: 1
objects: []
