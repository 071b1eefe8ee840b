"""All that a vocabulary lets people say. A word, a phrase and a sentence with slots are paths through one graph."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from soundrobot.core.commands import STOP
from soundrobot.core.errors import SoundrobotError
from soundrobot.recognition.known_sounds import KnownSound, Vocabulary, words_in
from soundrobot.recognition.speech.grammar.lists import SlotList
from soundrobot.recognition.speech.grammar.meanings import SENTENCE_BEGINS, WOKEN, Meaning, Word, meaning_of
from soundrobot.recognition.speech.grammar.templates import Templates
from soundrobot.recognition.speech.grammar.word_graph import SPACE, WordGraph

_JOINS = ("and", "then", "and then")
_MOST_PARSES = 200
_LONGEST_TEXT = 1000
States = frozenset[int]


def recorded_word(sound: KnownSound) -> str:
    """Stands for whatever is said in the sound's recordings. No typed word has a bracket."""
    return f"({sound.label})"


class Grammar:
    """An utterance is one sound's sentence, or several joined, with the wake word before or after."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._graph = graph = WordGraph()
        self.skip_words = tuple(dict.fromkeys(" ".join(words_in(phrase)) for phrase in vocabulary.skip_words))
        self.words: dict[str, set[str]] = {}  # Of each sound, by its label
        self._check_unused()
        first, joined, after_any, after_joinable, last = (graph.new_state() for _ in range(5))
        graph.link(graph.start, target=first)
        graph.link(after_joinable, target=after_any)
        graph.link(after_any, target=last)
        graph.link(last, SPACE, graph.end)
        for phrase in _JOINS:
            graph.link(self._templates().add_words(f" {phrase} ", after_joinable), target=joined)
        for sound in vocabulary:
            joinable = sound.command_form is not None and sound.command != STOP and not sound.wakes
            entry = self._add_sound(sound, after_joinable if joinable else after_any, sound)
            for source in (first, joined) if joinable else (first,):
                graph.link(source, target=entry)
            if sound.wakes:
                graph.link(graph.start, target=self._add_sound(sound, first, WOKEN))
                graph.link(after_any, target=self._add_sound(sound, last, WOKEN))
        self.start: States = frozenset([graph.start])

    @property
    def typed_words(self) -> set[str]:
        """All that need a pronunciation."""
        phrases = (*self.skip_words, *_JOINS)
        return {word for phrase in phrases for word in phrase.split()}.union(*self.words.values())

    def following(self, states: States) -> dict[str, States]:
        """Each word that may come next, and where it leads. A phrase to skip counts as one word."""
        targets: dict[str, set[int]] = {phrase: set(states) for phrase in self.skip_words}
        for state in states:
            for word, steps in self._graph.steps(state).items():
                if word is not None:
                    targets.setdefault(word, set()).update(target for target, _ in steps)
        return {word: frozenset(reached) for word, reached in targets.items()}

    def may_end(self, states: States) -> bool:
        return any(None in self._graph.steps(state) for state in states)

    def meaning(self, words: Sequence[str]) -> Meaning | None:
        """Of several ways to read the words, the one that can be obeyed, with the fewest commands and slots."""
        paths: list[tuple[int, tuple[Hashable, ...]]] = [(self._graph.start, ())]
        for word in words:
            longer = [
                (target, (*path, *marks, Word(word)))
                for state, path in paths
                for target, marks in self._graph.steps(state).get(word, ())
            ]
            paths = list(dict.fromkeys(longer + (paths if word in self.skip_words else [])))[:_MOST_PARSES]
        meanings = [
            meaning_of((*path, *marks)) for state, path in paths for _, marks in self._graph.steps(state).get(None, ())
        ]
        may_go_on = any(
            word is not None and not any(isinstance(mark, KnownSound) for mark in marks)
            for state, _ in paths
            for word, steps in self._graph.steps(state).items()
            for _, marks in steps
        )
        if not meanings:
            return None
        best, *others = sorted(meanings, key=_plainness)
        twins = [each for each in others if _plainness(each) == _plainness(best) and each.gist != best.gist]
        if twins and not best.fault:
            best = replace(
                best,
                fault=f"the vocabulary gives it two meanings, by '{best.sound.label}' and '{twins[0].sound.label}'",
            )
        return replace(best, may_go_on=may_go_on)

    def understand(self, text: str) -> Meaning | None:
        """A sentence that was typed."""
        words = words_in(text[:_LONGEST_TEXT])
        for phrase in sorted(self.skip_words, key=len, reverse=True):
            if (meaning := self.meaning(words)) is not None:
                return meaning
            words = _with_phrase_joined(words, phrase)
        return self.meaning(words)

    def examples(self, sound: KnownSound, count: int) -> list[str]:
        """A few of its sentences, the shortest first."""
        graph = WordGraph()
        for template in sound.sentences:
            end, _ = self._templates(graph).add(template, graph.start)
            graph.link(end, SPACE, graph.end)
        found = [" ".join(words_in(phrase)) for phrase in sound.phrases]
        reached: dict[int, tuple[str, ...]] = {graph.start: ()}
        queue = [graph.start]
        for state in queue:
            for word, steps in graph.steps(state).items():
                if word is None and (meaning := self.meaning(reached[state])) and not meaning.fault:
                    found.append(" ".join(reached[state]))
                for target, _ in steps if word else ():
                    if target not in reached:
                        reached[target] = (*reached[state], word or "")
                        queue.append(target)
            if len(found) >= count:
                break
        return list(dict.fromkeys(found))[:count]

    def _templates(self, graph: WordGraph | None = None) -> Templates:
        return Templates(self._graph if graph is None else graph, self._vocabulary.rules, self._vocabulary.lists)

    def _add_sound(self, sound: KnownSound, after: int, mark: Hashable) -> int:
        graph = self._graph
        templates = self._templates()
        entry = graph.new_state()
        begun = graph.link(graph.link(entry, SPACE), mark=SENTENCE_BEGINS)
        ends = [templates.add_words(phrase, begun) for phrase in sound.phrases]
        if sound.recordings:
            ends.append(graph.link(begun, recorded_word(sound)))
        with self._naming(f"sounds.{sound.label}.command"):
            if ends:
                sound.check_slots(set())
        for number, template in enumerate(sound.sentences):
            with self._naming(f"sounds.{sound.label}.sentences.{number}"):
                end, filled = templates.add(template, graph.link(begun))
                ends.append(end)
                if graph.joins_silently(begun, end):
                    raise SoundrobotError("every word of it may be left out")
                sound.check_slots(filled)
        finished = graph.new_state()
        for end in ends:
            graph.link(end, SPACE, finished)
        with self._naming(f"sounds.{sound.label}"):
            self.words[sound.label] = graph.words_between(entry, len(graph)) - {recorded_word(sound)}
            _check_values(sound, templates.used, self._vocabulary.targets)
        graph.link(finished, target=after, mark=mark)
        return entry

    def _check_unused(self) -> None:
        """A rule is wrong even while no sentence uses it."""
        scratch = WordGraph()
        for name in self._vocabulary.rules:
            with self._naming(f"expansion_rules.{name}"):
                self._templates(scratch).add_rule(name, scratch.start)

    @contextmanager
    def _naming(self, place: str) -> Iterator[None]:
        try:
            yield
        except SoundrobotError as error:
            raise SoundrobotError(f"{self._vocabulary.source}: {place}: {str(error).rstrip('.')}.") from error


def _plainness(meaning: Meaning) -> tuple[int, ...]:
    return bool(meaning.fault), len(meaning.steps), sum(len(step.slots) for step in meaning.steps)


def _check_values(sound: KnownSound, used: dict[str, list[SlotList]], targets: list[str]) -> None:
    """Each value of each slot must give a valid command."""
    values = {slot: [value for listed in lists for value in listed.extremes()] for slot, lists in used.items()}
    for slot, default in sound.defaults:
        values.setdefault(slot, []).append(default)
    usual = {slot: each[0] for slot, each in values.items()}
    for slot in sound.command_slots:
        for value in dict.fromkeys(values[slot]):
            try:
                if command := sound.command_for(usual | {slot: value}):
                    command.check_targets(targets)
            except SoundrobotError as error:
                raise SoundrobotError(f"{{{slot}}} may be '{value}', which gives no valid command. {error}") from error


def _with_phrase_joined(words: list[str], phrase: str) -> list[str]:
    parts = phrase.split()
    joined: list[str] = []
    for word in words:
        joined.append(word)
        if joined[-len(parts) :] == parts:
            joined[-len(parts) :] = [phrase]
    return joined
