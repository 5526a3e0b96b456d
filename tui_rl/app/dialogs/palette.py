"""Textual's command palette, made safe for keys that arrive before its list is on the screen."""

from textual.command import CommandList, CommandPalette

from tui_rl.app.dialogs.dialog import DismissedOnce


class Palette(CommandPalette, DismissedOnce):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # Textual fails to page through a list that has no room, as before its first layout.
        is_paging = parameters in (("page_up",), ("page_down",))
        return not is_paging or bool(self.query_one(CommandList).scrollable_content_region)
