"""The full screens: one while the data opens, and the main one."""
