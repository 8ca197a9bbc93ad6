"""Where a backend keeps the gaps of `locate` and `read`, whose results have no place for any."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Self

from codeintel.model.results import Gap


class Notes:
    """Makes a backend `Noting`. Only a view for one call keeps any, since the backend itself serves many."""

    _notes: list[Gap] | None = None

    def for_one_call(self, needs: type = object) -> Self:
        view = copy(self)
        view._notes = []
        return view

    @property
    def gaps(self) -> Sequence[Gap]:
        return self._notes or ()

    @property
    def _is_for_one_call(self) -> bool:
        return self._notes is not None

    def _note(self, gaps: Iterable[Gap]) -> None:
        if self._notes is not None:
            self._notes += [gap for gap in gaps if gap not in self._notes]
