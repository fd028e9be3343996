"""Words that are partly drawn: bullets, ticks, fractions, and the letters in a form's boxes."""
