"""From a photo to a name: find, align, describe, project, match, decide."""
