"""What typed sentences mean. No audio is needed for that."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from soundrobot.core.errors import SoundrobotError
from soundrobot.recognition.known_sounds import parse_vocabulary
from soundrobot.recognition.recognizer import Recognizer, RecognizerSettings
from soundrobot.recognition.speech.grammar.grammar import Grammar
from soundrobot.recognition.vocabulary import load_vocabulary

ONES = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
]
ONES += ["seventeen", "eighteen", "nineteen"]
TENS = ["-", "-", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
HOME = """
skip_words: [please, could you]
sounds:
  left:
    sentences: ["turn left [[by] {degrees} degrees]"]
    slots: {degrees: 90}
    command: turn {degrees}
  visit: {sentences: ["<go> the {place}"], command: "navigate {place}"}
  light: {sentences: ["(light[s];{room:Room}) on"], command: "publish lights/{Room} on"}
  count: {sentences: ["count {n} [or {n}]"], command: "publish counter {n}"}
  note: {sentences: ["note {text}"], command: "publish notes {text}"}
expansion_rules:
  go: (go|drive|head) to
lists:
  degrees: {range: {from: 1, to: 360}}
  n: {range: {from: -999999, to: 999999}}
  place: {values: [{in: kitchen, out: 2.5 -1 90}]}
  room: {values: [hall, {in: "living room", out: Lounge}]}
  text: {values: [{in: danger, out: "x; drive 3 {n}"}]}
"""


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
        return load_vocabulary(tmp_path / "mine.yaml")

    return write


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    path = tmp_path_factory.mktemp("home") / "home.yaml"
    path.write_text(HOME, encoding="utf-8")
    return Grammar(load_vocabulary(path))


@pytest.fixture(scope="module")
def default():
    return Grammar(load_vocabulary("default"))


def commands(grammar, text):
    meaning = grammar.understand(text)
    return [str(command) for command in meaning.commands] if meaning and not meaning.fault else []


def in_words(number):
    for size, name in ((1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = number % size
            return f"{in_words(number // size)} {name}" + (f" {'and ' * (rest < 100)}{in_words(rest)}" if rest else "")
    return ONES[number] if number < 20 else TENS[number // 10] + (f" {ONES[number % 10]}" if number % 10 else "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Marvin, please go to the cube", ["go_to cube"]),
        ("turn left ninety degrees", ["turn 90"]),
        ("turn right a hundred and eighty degrees", ["turn -180"]),
        ("turn left one eighty", ["turn 180"]),
        ("could you turn right one oh five degrees, Marvin?", ["turn -105"]),
        ("go forward half a metre", ["drive 0.5"]),
        ("go forward a meter", ["drive 1"]),
        ("move forward one and a half metres", ["drive 1.5"]),
        ("go back one point two five metres", ["drive -1.25"]),
        ("go forward for two metres", ["drive 2"]),
        ("reverse thirty centimetres", ["drive -0.3"]),
        ("back up a bit", ["drive -0.3"]),
        ("turn right and then go forward two metres", ["turn -90", "drive 2"]),
        ("turn left a", []),
        ("don't turn left", []),
        ("go to the kitchen", []),
        ("please", []),
        ("turn left and", []),
    ],
)
def test_a_sentence_means_its_commands(default, text, expected):
    assert commands(default, text) == expected


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("turn left five hundred degrees", "500 is not in the vocabulary's range"),
        (" and ".join(["turn left"] * 6), "more than 5 commands"),
        ("go forward three metres then go back three metres then go forward", "more than 6 m"),
    ],
)
def test_a_sentence_past_a_limit_is_refused_with_the_reason(default, text, fault):
    assert fault in default.understand(text).fault


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, 999_999))
def test_a_number_is_the_same_in_words_digit_by_digit_and_negated(home, number):
    assert commands(home, f"count {in_words(number)}") == [f"publish counter {number}"]
    assert commands(home, f"count {' '.join(ONES[int(each)] for each in str(number))}") == [f"publish counter {number}"]
    assert commands(home, f"count minus {in_words(number)}") == [f"publish counter {-number}"]


def test_a_default_applies_only_where_nothing_was_said(home):
    assert home.understand("turn left").steps[0].slots == {"degrees": 90}
    assert home.understand("turn left by ten degrees").steps[0].slots == {"degrees": 10}
    assert commands(home, "turn left ten") == []
    assert home.understand("count one or two").fault == "n was given twice"


def test_lists_rules_and_any_order_fill_the_command(home):
    assert commands(home, "could you head to the kitchen") == ["navigate 2.5 -1 90"]
    assert commands(home, "living room lights on") == commands(home, "light living room on")
    assert home.understand("living room lights on").steps[0].slots == {"Room": "Lounge"}


def test_words_that_fit_two_commands_give_neither(written):
    text = (
        "sounds: {a: {sentences: 'turn [left]', command: turn 90}, b: {sentences: 'turn [right]', command: turn -90}}"
    )
    grammar = Grammar(written(text))
    assert (commands(grammar, "turn"), commands(grammar, "turn right")) == ([], ["turn -90"])


def test_a_slots_text_stays_text(home):
    (command,) = home.understand("note danger").commands
    assert (command.verb, command.arguments[-1]) == ("publish", "x; drive 3 {n}")


def test_braces_in_a_text_to_publish_are_no_slot_without_sentences(written):
    vocabulary = written("sounds: {a: {words: house, command: 'publish hall {lamp}'}}")
    assert str(vocabulary.sounds[0].command) == "publish hall {lamp}"


def test_a_taught_objects_name_can_be_said():
    values = "sounds: {a: {sentences: 'find my {object}', command: 'go_to {object}'}}\nobjects: {red_cup: {photos: c}}"
    assert commands(Grammar(parse_vocabulary(yaml.safe_load(values), "mine")), "find my red cup") == ["go_to red_cup"]


def test_a_large_grammar_is_never_expanded(written, recognizer):
    names = [word for word in recognizer.models.encoder.lexicon if len(word) > 6 and "stop" not in word][:1000]
    vocabulary = written(
        "sounds: {move: {sentences: 'take {n} boxes from {place:a} to {place:b} by {place:c}', "
        "command: 'publish jobs {n} {a} {b}'}}\n"
        f"lists: {{n: {{range: {{from: 1, to: 10000}}}}, place: {{values: {names}}}}}"
    )
    said = f"take nine thousand and one boxes from {names[-1]} to {names[0]} by {names[500]}"
    assert commands(Grammar(vocabulary), said) == [f"publish jobs 9001 {names[-1]} {names[0]}"]


DOUBLING = ", ".join(f"r{level + 1}: '<r{level}> <r{level}>'" for level in range(25))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "sounds: {a: {sentences: [come, '(go|drive'], command: come}}",
            r"sounds\.a\.sentences\.1: '\(go\|drive' is no",
        ),
        ("sounds: {a: {sentences: 'go {far}', command: come}}", r"sounds\.a\.sentences\.0: there is no list {far}"),
        ("sounds: {a: {sentences: '<go> on', command: come}}", "there is no rule <go>"),
        ("sounds: {a: {words: come}}\nexpansion_rules: {a: 'x <b>', b: '[<a>]'}", "<a> uses <b> uses <a>"),
        ("sounds: {a: {sentences: '{l}'}}\nlists: {l: {values: [{in: 'x {l}', out: 1}]}}", "list {l} uses itself"),
        ("sounds: {a: {sentences: 'go {1..5:m}', command: 'drive {m}'}}", "{m} may be '5', which gives no valid"),
        ("sounds: {a: {sentences: 'go [{1..2:m}]', command: 'drive {m}'}}", "needs {m}, which may not be said"),
        ("sounds: {a: {sentences: 'go [{1..2:m}]', slots: {m: 9}, command: 'drive {m}'}}", "may be '9'"),
        ("sounds: {a: {sentences: '{v}', command: '{v}'}}\nlists: {v: [come]}", "cannot choose the command"),
        ("sounds: {a: {sentences: '{t}', command: 'publish {t} x'}}\nlists: {t: [hall, command]}", "robot itself uses"),
        ("sounds: {a: {sentences: '{t}', command: 'publish {t} x'}}\nlists: {t: [the hall]}", "one word"),
        ("sounds: {a: {sentences: '{t}', command: 'go_to {t}'}}\nlists: {t: [cube, sofa]}", "may be 'sofa'"),
        ("sounds: {a: {sentences: '[come] [here]', command: come}}", "may be left out"),
        ("sounds: {a: {sentences: 'go to the [bus] stop', command: come}}", "has the sound of 'stop'"),
        ("sounds: {a: {sentences: '{t}'}}\nlists: {t: {wildcard: true}}", "lists.t: a wildcard"),
        ("sounds: {a: {sentences: '{t}'}}\nlists: {t: {range: {from: 5, to: 1}}}", "lists.t.range: `from`"),
        ("sounds: {a: {words: come, needs_wake_word: true}}\nwake_word: none", "needs the wake word"),
        (f"sounds: {{a: {{sentences: '<r25>'}}}}\nexpansion_rules: {{r0: go, {DOUBLING}}}", "pass the limit"),
        (f"sounds: {{a: {{sentences: '{'(a|b)' * 40}'}}}}", "too many words"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_grammar_is_named_with_its_place(written, recognizer, text, cause):
    with pytest.raises(SoundrobotError, match=cause):
        Recognizer(written(text), RecognizerSettings(), recognizer.models)


def test_a_stop_with_a_slot_is_a_stop_like_any_other():
    sounds = {
        "go": {"words": "go", "command": "drive 1"},
        "halt": {"sentences": "halt the {part}", "command": "stop {part}"},
    }
    vocabulary = parse_vocabulary({"sounds": sounds, "lists": {"part": ["wheels", "arm"]}}, "test")
    grammar = Grammar(vocabulary)
    assert not vocabulary.needs_waking(grammar.understand("halt the arm").sound, wake_to_move=True)
    # A stop needs no wake word, and must not carry a move past it.
    assert grammar.understand("go and halt the arm") is None
