"""Whether any answers to the remaining questions can move a belief out of a band. See docs/stopping.md."""
