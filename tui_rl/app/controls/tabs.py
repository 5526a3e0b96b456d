"""The line of tabs: all that can be done with a map, each with its key."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from textual.binding import ActiveBinding, Binding
from textual.widgets import Tab, Tabs

from tui_rl.app.controls.text import keyed, styled

# A narrower screen gets the short titles.
WIDE = 80


class Place(NamedTuple):
    key: str
    title: str
    short_title: str
    help: str


TABS = {
    "train": Place("", "Train", "Train", ""),
    "playback": Place("g", "Playback", "Play", "Step through the greedy policy"),
    "edit": Place("w", "Edit map", "Edit", "Edit the map while the run goes on"),
    "drive": Place("d", "Drive", "Drive", "Drive the agent yourself"),
    "plan": Place(
        "i", "Plan (DP)", "Plan", "Plan: value iteration, policy iteration or evaluation"
    ),
    "compare": Place("C", "Compare", "Compare", "Compare settings over many seeds"),
    "why": Place("y", "Why?", "Why", "Ask why: the verdict now, and what to change"),
}


def _action(tab: str) -> str:
    return f"open_tab({tab!r})"


TAB_BINDINGS = [Binding(key, _action(tab), help) for tab, (key, *_, help) in TABS.items() if key]


class ModeTabs(Tabs, can_focus=False):
    """Its screen has TAB_BINDINGS and `action_open_tab`, and says which tab is then open."""

    def __init__(self, active: str) -> None:
        self._by_name = {name: Tab("", id=name) for name in TABS}
        super().__init__(*self._by_name.values(), active=active)

    def show_tabs(
        self,
        active: str,
        possible: Container[str],
        usable: Mapping[str, ActiveBinding],
    ) -> None:
        """A tab whose key means something else just now shows no key."""
        width = self.app.size.width
        for name, (key, title, short_title, _) in TABS.items():
            works = key in usable and usable[key].binding.action == _action(name)
            text = title if width >= WIDE else short_title
            label = (
                keyed(key, text)
                if works and name != active
                else styled(text.center(len(text) + 2 * len(key)))
            )
            tab = self._by_name[name]
            if tab.label != label:
                tab.label = label
            tab.set_class(name not in possible, "impossible")
        self.active = active

    async def on_tab_clicked(self, event: Tab.Clicked) -> None:
        event.prevent_default()
        self.app.call_later(self.app.run_action, _action(event.tab.id or ""), self.screen)
