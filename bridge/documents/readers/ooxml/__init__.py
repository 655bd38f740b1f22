"""Word, PowerPoint and Excel files since 2007: zipped XML."""
