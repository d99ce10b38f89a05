"""PDF, through PDFium.

`document` opens a file and `pages` reads each page. `drawings`, `visibility`, `strikes`, `words`,
`annotations` and `stamps` ask PDFium what is on it. `spacing`, `lines`, `overlays`, `line_numbers`,
`glyphs` and `directions` make lines of the answers, `stacks`, `rows`, `extents` and `tables` find
tables among those, and `layout` writes the text.
"""
