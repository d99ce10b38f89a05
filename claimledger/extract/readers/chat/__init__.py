"""Chats: `dialects` puts each vendor's messages into one shape, and `turns` makes them sources."""
