"""What every layer uses: errors, paths, geometry, names, progress and threads."""
