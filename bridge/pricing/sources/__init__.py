"""From the two public price files to Leadline's tables."""
