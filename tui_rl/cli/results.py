"""`examples` runs the ordinary commands, and draws its figure from what they leave here."""

import click


def leave_result(result: object) -> None:
    context = click.get_current_context(silent=True)
    if context and isinstance(context.obj, list):
        context.obj.append(result)
