"""Every command and its keys. Bindings, hints, help and the palette all come from this table."""

import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, runtime_checkable

from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import Keys, format_key, key_to_character

from mftui.errors import MftuiError


@dataclass(frozen=True)
class Command:
    name: str  # the command's name in keys.toml
    keys: tuple[str, ...]
    action: str
    title: str
    group: str


_TABLE = {
    "Rate": [
        *((f"rate_{n}", str(n), f"rate({n})", f"Rate {'★' * n}") for n in range(1, 6)),
        ("half_up", "+ =", "nudge(0.5)", "Half a star more"),
        ("half_down", "-", "nudge(-0.5)", "Half a star less"),
        ("clear", "0", "rate(None)", "Clear the rating"),
        ("watchlist", "w", "mark('listed')", "Watchlist"),
        ("seen", "v", "mark('seen')", "Seen, not rated"),
        ("hide", "x", "mark('hidden')", "Not interested"),
        ("undo", "u", "undo", "Undo"),
    ],
    "Find a film": [
        ("quick_round", "r", "show('round')", "Quick round"),
        ("skip", "space", "", "Not seen, in the round"),
        ("steer", "d", "flow('steer')", "Steer the list"),
        ("movie_night", "n", "flow('movie_night')", "Movie night"),
        ("people", "P", "people", "Its director and cast"),
        ("tags", "#", "flow('tags')", "Its tags and series"),
        ("rank_file", "F", "flow('rank_file')", "Rank a file's films"),
        ("wikipedia", "W", "flow('wikipedia')", "What films are about"),
        ("imdb", "o", "visit('IMDb')", "Open on IMDb"),
        ("tmdb", "O", "visit('TMDb')", "Open on TMDb"),
        ("letterboxd", "L", "visit('Letterboxd')", "Open on Letterboxd"),
        ("justwatch", "J", "visit('JustWatch')", "Find on JustWatch"),
    ],
    "Go": [
        ("browse", "b", "show('browse')", "Browse"),
        ("for_you", "f", "show('for_you')", "For you"),
        ("yours", "y", "show('yours')", "Yours"),
        ("tune", "t", "show('tune')", "Tune"),
        ("next_page", "tab ]", "turn(1)", "Next page of a tab"),
        ("previous_page", "shift+tab [", "turn(-1)", "Previous page"),
        ("search", "/", "search", "Search, or narrow"),
        ("back", "escape", "back", "Back, or cancel"),
    ],
    "Diary and lists": [
        ("log", "E", "flow('log')", "Log it in the diary"),
        ("like", "*", "mark('liked')", "Like"),
        ("add_to_list", "K", "flow('add_to_list')", "Put it on a list"),
        ("remove", "X delete", "", "Remove entry, or list"),
        ("rename", "N", "", "Rename a list"),
        ("move_up", "{ shift+up", "", "Move it up its list"),
        ("move_down", "} shift+down", "", "Move it down"),
        ("follow", "Y", "flow('follow')", "Follow your Letterboxd"),
    ],
    "Your things": [
        ("profiles", "p", "flow('profiles')", "Profiles"),
        ("import", "i", "flow('import')", "Import ratings"),
        ("export", "e", "flow('export')", "Export"),
        ("add_film", "a", "flow('add_film')", "Add a film by hand"),
        ("match", "c", "flow('match')", "Choose a film's match"),
        ("facts", "U", "flow('facts')", "Get today's films"),
        ("data_sets", "D", "flow('data_sets')", "Data sets"),
    ],
    "Move": [
        ("down", "down j", "move('down')", "Down"),
        ("up", "up k", "move('up')", "Up"),
        ("left", "left h", "move('left')", "Previous choice"),
        ("right", "right l", "move('right')", "Next choice"),
        ("page_down", "pagedown", "move('page_down')", "Page down"),
        ("page_up", "pageup", "move('page_up')", "Page up"),
        ("top", "g home", "move('top')", "First"),
        ("bottom", "G end", "move('bottom')", "Last"),
        ("open", "enter", "open", "More like this; edit"),
        *(
            (f"similar_{n}", str(n + 5), f"similar({n - 1})", f"Go to similar film {n}")
            for n in range(1, 5)
        ),
        ("sort", "s", "sort", "Sort by another column"),
        ("reverse", "S", "sort(None, True)", "Reverse the order"),
    ],
    "Models": [
        ("model", "m", "next_model", "Next model"),
        ("rank_down", "<", "turn_knob('factors', -1)", "A lower rank"),
        ("rank_up", ">", "turn_knob('factors', 1)", "A higher rank"),
        ("lambda_down", "(", "turn_knob('regularization', -1)", "A smaller λ"),
        ("lambda_up", ")", "turn_knob('regularization', 1)", "A larger λ"),
        ("auto_tune", "A", "flow('auto_tune')", "Auto-tune this model"),
        ("reset", "R", "reset", "Reset its settings"),
        ("step", ".", "show('matrix')", "Step on a pass of sgd"),
        ("step_back", ",", "show('matrix')", "Step back a pass"),
        ("cancel", "", "cancel", "Cancel training"),
    ],
    "App": [
        ("theme", "T", "app.next_theme", "Next theme"),
        ("palette", ": ctrl+p", "palette", "All commands"),
        ("help", "?", "help", "Help"),
        ("quit", "q", "app.quit", "Quit"),
    ],
}
# Under the kitty keyboard protocol, the numeric keypad's keys have names of their own.
KEYPAD = {"add": ("plus", "+"), "subtract": ("minus", "-"), "divide": ("slash", "/")}
KEYPAD |= {
    "multiply": ("asterisk", "*"),
    "decimal": ("full_stop", "."),
    "equal": ("equals_sign", "="),
}
RESERVED = {"ctrl+c": "quit", "ctrl+z": "suspend"}
_SHOWN = {
    "escape": "esc",
    "pagedown": "pgdn",
    "pageup": "pgup",
    "enter": "enter",
    "shift+tab": "⇧tab",
    "shift+up": "⇧↑",
    "shift+down": "⇧↓",
}


class Keymap:
    def __init__(self, remapped: dict[str, tuple[str, ...]] | None = None) -> None:
        self.commands = {
            name: Command(name, tuple(keys.split()), action, title, group)
            for group, rows in _TABLE.items()
            for name, keys, action, title in rows
        }
        remapped = remapped or {}
        # A key that the person assigns is taken from whichever command had it.
        taken = {key for keys in remapped.values() for key in keys}
        for name, command in self.commands.items():
            keys = remapped.get(name, tuple(key for key in command.keys if key not in taken))
            self.commands[name] = replace(command, keys=keys)
        self._by_key = {
            binding.key: command
            for command in self.commands.values()
            for key in command.keys
            for binding in Binding.make_bindings([(key.replace(",", "comma"), "")])
        }

    def command(self, key: str) -> Command | None:
        """The command for a key, as Textual names it."""
        return self._by_key.get(key)

    def label(self, name: str) -> str:
        """Return a command's first key as it is shown, or ":" (the palette) if it has no key.

        By default "rate_1..rate_5" gives "1-5", and "half_up half_down" gives "+/-".
        """
        if ".." in name:
            return "-".join(self.label(end) for end in name.split(".."))
        if " " in name:
            return "/".join(self.label(part) for part in name.split())
        keys = self.commands[name].keys
        return show_key(keys[0]) if keys else ":"


@runtime_checkable
class _HasKeymap(Protocol):
    keymap: Keymap


def keymap_of(node: DOMNode) -> Keymap:
    assert isinstance(node.app, _HasKeymap)
    return node.app.keymap


def show_key(key: str) -> str:
    return _SHOWN.get(key) or (key if len(key) == 1 else format_key(key))


def read_keymap(path: Path) -> Keymap:
    """Return the default keymap, with the changes in the keys.toml at `path` if that exists."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return Keymap()
    except (OSError, ValueError) as error:
        raise MftuiError(f"cannot read {path}: {error}") from error
    table = table["keys"] if isinstance(table.get("keys"), dict) and len(table) == 1 else table
    known, owners = Keymap().commands, dict(RESERVED)
    remapped = {}
    for name, value in table.items():
        if name not in known:
            raise MftuiError(f"{path}: no command is called '{name}'; see {', '.join(known)}")
        keys = tuple(_checked(key, path) for key in (value if isinstance(value, list) else [value]))
        for key in keys:
            if owners.setdefault(key, name) != name:
                raise MftuiError(f"{path}: '{key}' is the key of both {owners[key]} and {name}")
        remapped[name] = keys
    return Keymap(remapped)


def _checked(value: object, path: Path) -> str:
    """Check a key from keys.toml, and spell it as `_TABLE` does: "slash" gives "/", "F2" "f2"."""
    text = str(value)
    if len(text) == 1 and text.strip():
        return text
    name = text.lower().strip() or "space"
    *modifiers, key = name.split("+")
    if not modifiers and (character := key_to_character(key)) and character.strip():
        return character
    is_key = len(key) == 1 or key in {named.value for named in Keys}
    if not (is_key and set(modifiers) <= {"ctrl", "shift", "alt"}):
        raise MftuiError(f"{path}: '{text}' is not a key, such as 'z', 'ctrl+f' or 'f2'")
    return name
