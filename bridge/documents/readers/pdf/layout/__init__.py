"""From words with places to Markdown: lines, their order, and the blocks that they form."""
