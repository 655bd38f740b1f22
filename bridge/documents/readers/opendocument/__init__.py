"""OpenDocument text, presentations and spreadsheets, as LibreOffice writes them."""
