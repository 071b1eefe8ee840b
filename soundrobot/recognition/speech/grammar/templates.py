"""Adds hassil's templates to a word graph."""

import itertools
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from soundrobot.core.errors import SoundrobotError
from soundrobot.recognition.speech.grammar.lists import NumberRange, SlotList, SlotValue
from soundrobot.recognition.speech.grammar.numbers import number_template
from soundrobot.recognition.speech.grammar.word_graph import SPACE, WordGraph

_LONGEST_TEMPLATE = 2000
_DEEPEST = 60
_MOST_PERMUTED = 6
_PIECES = re.compile(r"[\w']+|[^\w']+")
_SYNTAX = re.compile(r"[][(){}<>|;\\]")
NUMBER_BEGINS = "number"


@dataclass(frozen=True)
class ValueSaid:
    slot: str
    value: SlotValue


@dataclass(frozen=True)
class NumberSaid:
    """The words since `NUMBER_BEGINS` were a number."""

    slot: str
    within: NumberRange


class Templates:
    def __init__(self, graph: WordGraph, rules: Mapping[str, str], lists: Mapping[str, SlotList]) -> None:
        self._graph = graph
        self._rules = rules
        self._lists = lists
        self._open: list[str] = []  # The rules and lists that are being written out
        self._depth = 0
        self.used: dict[str, list[SlotList]] = {}  # For each slot, the lists that may fill it

    def add_words(self, text: str, state: int) -> int:
        """Punctuation and letter case do not count."""
        plain = unicodedata.normalize("NFKC", text).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        for piece in _PIECES.findall(plain):
            state = self._graph.link(state, piece if re.match(r"[\w']", piece) else SPACE)
        return state

    def add(self, template: str, state: int) -> tuple[int, set[str]]:
        """Gives the state after it, and the slots that it always fills."""
        if len(template) > _LONGEST_TEMPLATE:
            raise SoundrobotError(f"a template may have up to {_LONGEST_TEMPLATE:,} characters")
        if not _SYNTAX.search(template):
            return self.add_words(template, state), set()
        return self._add(_parsed(template), state, before_a_word=False)

    def add_rule(self, name: str, state: int, before_a_word: bool = False) -> tuple[int, set[str]]:
        self._enter(f"<{name}>", "rule", name, self._rules)
        added = self._add(_parsed(self._rules[name]), state, before_a_word)
        self._open.pop()
        return added

    def _add(self, part: Any, state: int, before_a_word: bool) -> tuple[int, set[str]]:
        from hassil import expression  # Slow to import, and a vocabulary of plain words has no need of it.

        self._depth += 1
        if self._depth > _DEEPEST:
            raise SoundrobotError("its brackets and rules are nested too deep")
        added: tuple[int, set[str]]
        match part:
            case expression.TextChunk():
                added = self.add_words(part.text, state), set()
            case expression.RuleReference():
                added = self.add_rule(part.rule_name, state, before_a_word)
            case expression.ListReference():
                added = self._add_list(part, state, before_a_word), {part.slot_name}
            case expression.Alternative():
                added = self._add_choice([[item] for item in part.items], state, before_a_word)
            case expression.Permutation():
                if len(part.items) > _MOST_PERMUTED:
                    raise SoundrobotError(f"at most {_MOST_PERMUTED} parts may come in any order")
                added = self._add_choice(list(itertools.permutations(part.items)), state, before_a_word)
            case _:
                added = self._add_sequence(part.items, state, before_a_word)
        self._depth -= 1
        return added

    def _add_sequence(self, items: Sequence[Any], state: int, before_a_word: bool) -> tuple[int, set[str]]:
        filled: set[str] = set()
        for number, item in enumerate(items, 1):
            following = next((each for each in items[number:] if getattr(each, "text", "x").strip()), None)
            state, slots = self._add(item, state, before_a_word if following is None else self._is_words(following))
            filled |= slots
        return state, filled

    def _add_choice(self, choices: Sequence[Sequence[Any]], state: int, before_a_word: bool) -> tuple[int, set[str]]:
        joined = self._graph.new_state()
        filled = []
        for items in choices:
            end, slots = self._add_sequence(items, self._graph.link(state), before_a_word)
            self._graph.link(end, target=joined)
            filled.append(slots)
        return joined, set.intersection(*filled)

    def _add_list(self, reference: Any, state: int, before_a_word: bool) -> int:
        name = reference.list_name
        lists = self._lists
        if inline := reference.get_inline_range():
            lists = {name: SlotList.model_validate({"range": dict(zip(("from", "to", "step"), inline, strict=True))})}
        self._enter(f"{{{name}}}", "list", name, lists)
        listed = lists[name]
        self.used.setdefault(reference.slot_name, []).append(listed)
        joined = self._graph.new_state()
        for value in listed.values:
            end, _ = self.add(value.said, state)
            self._graph.link(end, target=joined, mark=ValueSaid(reference.slot_name, value.slot_value))
        if within := listed.range:
            template = number_template(
                max(-within.first, within.last),
                signed=within.first < 0,
                fractional=within.is_fractional,
                before_a_unit=before_a_word and within.holds(1),
            )
            begun = self._graph.link(self._graph.link(state, SPACE), mark=NUMBER_BEGINS)
            end, _ = self._add(_parsed(template), begun, before_a_word=False)
            self._graph.link(self._graph.link(end, SPACE), target=joined, mark=NumberSaid(reference.slot_name, within))
        self._open.pop()
        return joined

    def _is_words(self, part: Any, depth: int = 0) -> bool:
        """Whether it begins with a word that must be said, and that fills no slot."""
        from hassil import expression

        match part:
            case expression.TextChunk():
                return bool(part.text.strip())
            case expression.RuleReference() if part.rule_name in self._rules and depth < _DEEPEST:
                return self._is_words(_parsed(self._rules[part.rule_name]), depth + 1)
            case expression.Alternative():
                return all(self._is_words(item, depth + 1) for item in part.items)
            case expression.Sequence():
                return bool(part.items) and self._is_words(part.items[0], depth + 1)
        return False

    def _enter(self, written: str, kind: str, name: str, known: Mapping[str, object]) -> None:
        if name not in known:
            others = f"The {kind}s are {', '.join(list(known)[:20])}" if known else "The vocabulary has none"
            raise SoundrobotError(f"there is no {kind} {written}. {others}")
        if written in self._open:
            circle = [*self._open[self._open.index(written) :], written]
            raise SoundrobotError(f"the {kind} {written} uses itself: {' uses '.join(circle)}")
        self._open.append(written)


@lru_cache(maxsize=1024)
def _parsed(template: str) -> Any:
    from hassil import parse_sentence
    from hassil.parse_expression import ParseExpressionError
    from hassil.parser import ParseError

    try:
        return parse_sentence(template).expression
    except (ParseError, ParseExpressionError, AssertionError, RecursionError) as error:
        raise SoundrobotError(
            f"'{template[:80]}' is no template. Each (, [, {{ and < must be closed, and hold something"
        ) from error
