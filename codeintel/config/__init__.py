"""What the user has set: sources by name, models, and where their secrets are."""

from codeintel.config.file import Config, Described, Joined, credentials_for
lazy from codeintel.config.models import Models, Provider

__all__ = ["Config", "Described", "Joined", "Models", "Provider", "credentials_for"]
