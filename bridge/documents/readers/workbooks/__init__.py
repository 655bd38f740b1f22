"""What the readers of workbooks share: cells as a sheet shows them, their addresses, and the files that come out."""
