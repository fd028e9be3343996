"""From what is drawn on a page to its words: triage, font repair, OCR and watermarks."""
