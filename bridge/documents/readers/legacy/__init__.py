"""Word, PowerPoint and Excel files before 2007. Numbers and offsets are those of [MS-DOC], [MS-PPT] and [MS-XLS]."""
