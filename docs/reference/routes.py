"""The server's routes, with their arguments and the roles that may call them."""

from collections.abc import Iterator

from claimledger.server.api.operations import OPERATIONS
from claimledger.server.roles import roles_for


def names() -> Iterator[str]:
    for name, operation in OPERATIONS.items():
        yield from (f"route {name} is for {role}" for role in roles_for(name))
        for body in filter(None, (operation.json, operation.form)):
            yield from (f"route {name}({field})" for field in body.__struct_fields__)
