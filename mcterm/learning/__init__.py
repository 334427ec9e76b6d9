"""Settings, the compiled learner, the agent and its saves."""
