"""The files that users bring and take away. docs/files.md describes them."""
