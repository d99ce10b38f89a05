"""PDF, through PDFium.

`document` opens a file and `pages` reads each page. `drawings`, `visibility`, `words` and
`annotations` ask PDFium what is on it. `lines`, `overlays`, `line_numbers`, `directions`, `tables`
and `layout` make text of the answers.
"""
