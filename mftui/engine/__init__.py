"""The mathematics, in NumPy alone: dense indices in, arrays out."""
