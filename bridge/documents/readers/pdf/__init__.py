"""PDFs, read and judged page by page. `document.read` is the way in."""
