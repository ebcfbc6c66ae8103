"""The browser editor: a local server, and a page that only draws what the library sends it."""
