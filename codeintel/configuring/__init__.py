"""Checking the sources of a config file, and saving one in it."""

from codeintel.configuring.file import ConfigFile

__all__ = ["ConfigFile"]
