"""Learn concepts and theories as Prolog clauses, and ask what is possible or necessary."""

import lazy_loader

__version__ = "0.1.0"

# `__init__.pyi` lists the public names. Each is imported on first use, so that a job pays only for
# the libraries that it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
