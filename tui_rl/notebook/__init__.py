"""Maps and results as a notebook shows them: a picture or a table, with the verdict beside it."""

from base64 import b64encode

from tui_rl.api.examples import ExampleResult
from tui_rl.notebook.cards import card_of
from tui_rl.notebook.markup import as_html, paragraph
from tui_rl.notebook.tables import table_of
from tui_rl.support.display import MimeBundle
from tui_rl.support.extras import has_extra
lazy from tui_rl.notebook.pictures import as_png, picture_of_figure, pictures_of, with_verdict


def mime_bundle(shown: object) -> MimeBundle:
    """The PNG is for front ends that take no HTML, such as an export to PDF. Text is the repr."""
    if isinstance(shown, ExampleResult):
        return _of_example(shown)
    card = card_of(shown, can_draw := has_extra("plots"))
    pictures = pictures_of(card) if can_draw else []
    table = table_of(card, has_picture=bool(pictures))
    bundle = {"text/html": as_html(card, [as_png(each) for each in pictures], table)}
    if pictures:
        bundle["image/png"] = b64encode(as_png(with_verdict(pictures, card))).decode()
    return bundle


def _of_example(result: ExampleResult) -> MimeBundle:
    """Its figure has its title and its lesson."""
    if has_extra("plots"):
        return {"image/png": b64encode(as_png(picture_of_figure(result.figure))).decode()}
    tables = [mime_bundle(each)["text/html"] for each in result.results]
    return {"text/html": "".join([paragraph(result.example.lesson), *tables])}
