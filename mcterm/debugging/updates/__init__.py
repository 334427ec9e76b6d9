"""Finding the rule that gives a script's own Q values, among the sound rules and the usual mistakes."""
