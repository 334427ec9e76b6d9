"""The part that runs inside the script's own process, and writes down what it does.

That may be any Python from 3.9 that has Gymnasium. So these modules import nothing but the standard library,
NumPy and each other, and each other by relative name, because `start.py` loads them apart from mcterm.
"""
