"""The settings dialog. Its fields come from the settings' one declaration."""

from functools import partial

from tui_rl.app.dialogs.form import Field, Form
from tui_rl.session.snapshot import Snapshot
from tui_rl.session.worker import Worker
from tui_rl.settings.choices import parse_setting, public_name, written_value
from tui_rl.settings.declarations import LENGTHS, SETTINGS, Scope

LONGEST_DEFAULT = 50


def settings_form(snapshot: Snapshot, worker: Worker) -> Form:
    problem = snapshot.problem
    chosen = {name: value for name, value in problem.map.settings.items() if name != "pace"}
    if not snapshot.pace_is_automatic:
        chosen["pace"] = snapshot.pace
    in_force = vars(problem.settings) | {"pace": None}
    fields = []
    for name, setting in SETTINGS.items():
        is_live = setting.scope == Scope.LIVE and (name in LENGTHS or not snapshot.ending)
        goes_on = is_live or setting.scope == Scope.DISPLAY
        effect = "The run goes on." if goes_on else "Starts a new run."
        value = written_value(name, chosen[name]) if name in chosen else ""
        default = "the default" if value else written_value(name, in_force[name])[:LONGEST_DEFAULT]
        help, check = f"{setting.help} {effect}", partial(parse_setting, name)
        fields.append(Field(public_name(name), value, help, default, setting.options, check))

    def apply(values: dict[str, str]) -> None:
        changed = {
            name: values[field.name]
            for name, field in zip(SETTINGS, fields, strict=True)
            if values[field.name] != field.value
        }
        parsed = dict(parse_setting(name, text) for name, text in changed.items() if text)
        worker.ask(lambda session: session.change_settings(parsed, set(changed) - set(parsed)))

    return Form("Settings · dim values are defaults", "apply", fields, apply)
