"""What a run takes in and leaves behind: its inbox, its journal, its result and its picture."""
