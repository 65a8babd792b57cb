"""Mentions to rolling counts, the gate and alerts. No I/O; time is an argument."""
