"""Files that hold other files: zip archives, zipped XML and compound files."""
