"""What the studio tells the designer of a vocabulary."""
