"""RoboChrono's seven kinds of question, as a way to choose a model."""
