"""PDF: `document` opens a file, `pages` and `words` ask PDFium, and `layout` makes paragraphs."""
