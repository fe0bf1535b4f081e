"""The local web page and its JSON API. Importing this needs the ``web`` extra."""

from eigenfaces.web.server import Server

__all__ = ["Server"]
