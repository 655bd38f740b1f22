"""What is on a page, read from PDFium once. `sheets.read` is the way in, and `model` is what comes of it."""
