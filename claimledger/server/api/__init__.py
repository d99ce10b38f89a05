"""The HTTP API: `POST /v1/ledgers/LEDGER/CALL`, for each call of the library's table.

operations   each call as it is served: its arguments, its upload and its reply
shapes       the library's types, as JSON has them
bodies       reading a request's arguments, from JSON or from a form
openapi      the schema
endpoint     answering a request
"""

from claimledger.server.api.endpoint import routes

__all__ = ["routes"]
