"""Every change to a survey's design or settings. Begin with `context`."""
