"""What a workload will cost, and on which assumptions."""
