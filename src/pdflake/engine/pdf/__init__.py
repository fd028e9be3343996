"""Every call to PyMuPDF, pdfplumber and pikepdf."""
