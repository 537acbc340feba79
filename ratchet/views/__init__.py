"""Typed read models that the faces share.

A view gathers what one screen shows and gives its JSON. It writes nothing, and it leaves lines of
text to the face.
"""
