def method(level, predicting): return "on-policy"
def method_defaults(level, method, predicting, gamma): return {}
def general_defaults(level, method, chosen): return dict(epsilon=.1, alpha="1/n", max_steps=200, episodes=1000)
