"""Importing tasks from other trackers.

`detection` opens a path and tells its format, and a module in `formats/` reads it into the shape in
`model`. `arrival` puts that on the board: `origins` says which tasks are there already, and `links`
joins up the rest.
"""
