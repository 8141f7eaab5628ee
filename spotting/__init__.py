"""Finds gestures in a hand's continuous motion. This library knows nothing of the web app.

docs/python.md describes the names that `__init__.pyi` exports. Each is imported when it is first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
