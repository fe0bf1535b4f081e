"""Measure accuracy: on folders of photos, and by the standard protocols of LFW."""
