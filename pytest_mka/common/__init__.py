"""What every part needs: errors, limits, text and files."""
