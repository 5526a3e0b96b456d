"""Lists the views or the charts, each with what it shows."""

from functools import partial

from tui_rl.app.dialogs.menu import Choice, Menu
from tui_rl.app.panes.panes import Panes


def options_menu(option: str, panes: Panes) -> Menu:
    named = panes.choices(option)
    width = max(map(len, named))
    choices = [
        Choice(str(key), f"{name:{width}}  {each.help}", partial(panes.action_choose, option, name))
        for key, (name, each) in enumerate(named.items(), 1)
    ]
    current = list(named).index(getattr(panes.options, option))
    return Menu(f"{option.title()}s", "", choices, highlighted=current)
