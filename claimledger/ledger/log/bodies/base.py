"""What all bodies have in common.

This decides stored bytes: change it only as `model.formats` says.
"""

import msgspec


class Shape(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The base of every body.

    A field at its default is left out, so that adding a field changes no existing bytes.
    """


class DefinitionShape(Shape, frozen=True, tag_field="defines"):
    """The base of definitions. Each is in force until the next with the same topic and name."""
