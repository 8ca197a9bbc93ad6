"""The optional model stage of `explore`. This module only decides whether to ask a model, so it loads nothing slow."""

import asyncio
import os
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import attrs

from codeintel.client import Client, no_model
from codeintel.model.errors import ConfigError
from codeintel.model.findings import Findings
from codeintel.model.results import Gap, GapKind
lazy from codeintel.config import Config, Models
lazy from codeintel.llm.review import Reviews
lazy from codeintel.render.extras import how_to_install


class ModelStage:
    """A `Reviewer` with the given models, or else those of the config file, which the first question reads."""

    def __init__(self, models: Models | None, config: str | os.PathLike[str] | None) -> None:
        if models is not None and not isinstance(models, Models):
            raise ConfigError(f"models must be a codeintel.Models or False, not a {type(models).__name__}.")
        self._models = models
        self._is_settled = models is not None
        # After a change of folder, a relative path could lead to a checkout's file.
        named = config or os.environ.get("CODEINTEL_CONFIG")
        self._config = named and os.path.abspath(os.path.expanduser(named))
        self._reviews: Reviews | None = None

    async def review(
        self, code: Client, question: str, found: Findings, filters: Mapping[str, Any], limit: int | None, answer: bool
    ) -> Findings:
        if not self._is_settled:
            self._models, self._is_settled = Config.load(self._config).models(), True
        if not self._models:
            if answer:
                raise no_model()
            return found
        confidence = found[0].confidence if found else -1
        is_sure = confidence >= self._models.check_below
        if is_sure and not answer:
            return found
        try:
            # It takes about a second, in which the event loop has other calls to serve.
            await asyncio.to_thread(import_module, "codeintel.llm.review")
        except ImportError:
            missing = "No model was asked, as the llm extra is missing."
            gap = Gap(GapKind.UNAVAILABLE, code.backend.name, missing, how_to_install("llm"))
            return attrs.evolve(found, gaps=(*found.gaps, gap))
        self._reviews = self._reviews or Reviews(self._models)
        is_promising = is_sure or confidence >= self._models.search_below
        return await self._reviews.review(code, question, found, filters, limit, answer, is_promising)
