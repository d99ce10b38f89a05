"""What all bodies have in common."""

import msgspec


class Shape(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A field at its default is left out, so that adding a field changes no existing bytes."""


class DefinitionShape(Shape, frozen=True, tag_field="defines"):
    """It stands until the next definition of the same topic and name."""
