"""What is known about each program that Leadline runs in: its folders, settings and permission rules."""
