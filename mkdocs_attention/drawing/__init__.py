"""Scales, marks, axes and legends."""
