"""E-mail: `messages` reads a mail or an mbox, with its `headers` and quoted `replies`."""
