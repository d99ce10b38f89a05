"""From a source's text to its claims: `syntax`, then `patterns`, then `binding`."""
