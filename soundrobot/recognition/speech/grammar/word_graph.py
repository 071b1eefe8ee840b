"""A graph whose paths are sentences. It grows with the templates, not with the number of sentences that they allow."""

from collections.abc import Hashable, Iterator

from soundrobot.core.errors import SoundrobotError

SPACE = " "
MAX_STATES = 200_000
_MOST_STEPS = 500_000
Marks = tuple[Hashable, ...]


class WordGraph:
    """An arc carries a piece of a word, a space or nothing, and may carry a mark that says what the path means."""

    def __init__(self) -> None:
        self._arcs: list[list[tuple[str, int, Marks]]] = []
        self._steps: dict[int, dict[str | None, list[tuple[int, Marks]]]] = {}
        self.start = self.new_state()
        self.end = self.new_state()

    def __len__(self) -> int:
        return len(self._arcs)

    def new_state(self) -> int:
        if len(self._arcs) >= MAX_STATES:
            raise SoundrobotError(
                f"with each rule and list written out wherever it is used, the sentences pass the limit of "
                f"{MAX_STATES // 2:,} words"
            )
        self._arcs.append([])
        return len(self._arcs) - 1

    def link(self, source: int, text: str = "", target: int | None = None, mark: Hashable = None) -> int:
        """Gives the target, which is a new state unless one is named."""
        target = self.new_state() if target is None else target
        self._arcs[source].append((text, target, () if mark is None else (mark,)))
        return target

    def steps(self, state: int) -> dict[str | None, list[tuple[int, Marks]]]:
        """Each word that may come next, with where it leads and the marks on the way. None is the end."""
        if state not in self._steps:
            steps: dict[str | None, list[tuple[int, Marks]]] = {}
            for word, target, marks in self._walk([state], past_spaces=True):
                steps.setdefault(word, []).append((target, marks))
            self._steps[state] = steps
        return self._steps[state]

    def joins_silently(self, source: int, target: int) -> bool:
        """Whether a path with no word leads from one to the other."""
        reached = {source}
        stack = [source]
        while stack:
            new = {state for text, state, _ in self._arcs[stack.pop()] if not text.strip()} - reached
            reached |= new
            stack += new
        return target in reached

    def words_between(self, first: int, last: int) -> set[str]:
        """All that begin after a space, in that range of states."""
        starts = [target for arcs in self._arcs[first:last] for text, target, _ in arcs if text == SPACE]
        return {word for word, _, _ in self._walk(starts, past_spaces=False) if word}

    def _walk(self, starts: list[int], past_spaces: bool) -> Iterator[tuple[str | None, int, Marks]]:
        """In the order in which the arcs were added."""
        stack: list[tuple[int, str, Marks]] = [(state, "", ()) for state in starts]
        seen = set()
        while stack:
            if (place := stack.pop()) in seen:
                continue
            seen.add(place)
            if len(seen) > _MOST_STEPS:
                raise SoundrobotError("its parts can be joined into too many words. Put spaces between them")
            state, word, marks = place
            if state == self.end:
                yield None, state, marks
            for text, target, more in reversed(self._arcs[state]):
                if text != SPACE:
                    stack.append((target, word + text, marks + more if past_spaces else ()))
                elif word:
                    yield word, target, marks + more
                elif past_spaces:
                    stack.append((target, "", marks + more))
