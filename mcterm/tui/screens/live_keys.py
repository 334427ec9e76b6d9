"""The keys of any screen on which agents learn."""

from mcterm.tui.keys import key

PACE_KEYS = [
    key("space", "pause", "space", "Pause", "pause"),
    key("space", "resume", "space", "Go on", "go on"),
    key("n,right_square_bracket", "step(1)", "n", "One step", "step"),
    key("left_square_bracket", "step(-1)", "[", "One step back", "back"),
    key("B", "first_update", "B", "To the backward pass", "backward pass"),
    key("N", "episode", "N", "To the end of the episode", "episode"),
    key("t", "turbo", "t", "Turbo: learn at full speed", "turbo"),
    key("t", "leave_turbo", "t", "Leave turbo", "watch"),
    key("plus,equals_sign", "speed(1)", "+", "Faster"),
    key("minus,underscore", "speed(-1)", "-", "Slower, showing every step"),
    key("0", "speed(0)", "0", "Automatic pace"),
]
SETTING_KEYS = [
    key("e", "nudge('epsilon', False)", "e", "Lower ε: explore less"),
    key("E", "nudge('epsilon', True)", "E", "Raise ε: explore more"),
    key("g", "nudge('gamma', False)", "g", "Lower γ: prefer sooner"),
    key("G", "nudge('gamma', True)", "G", "Raise γ: look further"),
    key("a", "nudge('alpha', False)", "a", "Lower α: remember longer"),
    key("A", "nudge('alpha', True)", "A", "Raise α: forget faster"),
    key("comma", "settings", ",", "All the settings", "settings"),
    key("colon", "type('')", ":", "Type a setting"),
    key("r", "restart(False)", "r", "Restart", "restart"),
    key("R", "restart(True)", "R", "Restart with a new seed"),
]
VIEW_KEYS = [
    key("v", "view(1)", "v", "Next view", "view"),
    key("V", "view(-1)", "V", "Previous view"),
    key("c", "curve", "c", "Next curve", "curve"),
    key("x", "solver", "x", "Exact solver on or off"),
]
SAVE_KEYS = [key("s", "save", "s", "Save to a new file", "save"), key("S", "save_as", "S", "Save as…")]
