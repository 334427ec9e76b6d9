"""Drawing any window of a map. The work grows with the window, not with the map."""
