"""What every layer needs: errors, limits, files, text and compilation."""
