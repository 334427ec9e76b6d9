"""Bounds on input, set above real use. docs/levels.md lists them for users."""

MAP_SIDE = 1024
LEVEL_FILE_BYTES = 8 * 2**20
HEADER_CHARACTERS = 64 * 2**10
TABLE_FILE_BYTES = 256 * 2**20  # also once unpacked, with whatever is shared counted at each use
TABLE_NESTING = 40
TABLE_ARCHIVE_ARRAYS = 20
PICKLE_INSTRUCTIONS = 2_000_000  # an array takes about 20, whatever its size
SAVE_UNPACKED_BYTES = 2**30
OUTCOMES = 26_000_000  # the largest map with eight slippery moves has 25.2 million
ACTIONS = 62  # a set of actions is one signed 64-bit word
MAX_STEPS = 1_000_000
EPISODES = 10**15
REWARD = 1e12  # squared, summed over MAX_STEPS and weighted, it still fits a float
ESTIMATE = 1e140
ALPHA_SCALE = 1_000_000  # the C of a step size C/n
RUNS = 100_000
EXACT_BY_DEFAULT_STATES = 100_000
CROWD = 200  # agents in a challenge
CROWD_EPISODES = 20_000_000  # of all of them together
TUNED_SETTINGS = 4
CHALLENGE_STATES = 10_000
CHALLENGE_LISTED_BYTES = 2**20  # a larger file in levels/ is not looked into for a challenge
WALKED_SIDE = 6  # of a map that a lesson or a blind challenge has the player walk
BLIND_EPISODES = 20
