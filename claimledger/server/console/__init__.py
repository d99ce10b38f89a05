"""The reviewers' console: pages rendered on the server, from the report's parts.

See docs/console.md, and start with `routes`, which has the table of pages.

    credentials  the cookie, and what keeps other sites from sending a form
    sign_in      signing in and out
    visit        one request by someone who is signed in: its place, its times and its calls
    forms        what a form sent
    markup       the templates/, with the style and the script inline
    advice       rewords what the library advises for the command line
    prose        lets wrapped text flow
    pages/       what each page reads, and what its forms do
"""

from claimledger.server.console.routes import routes

__all__ = ["routes"]
