"""Maps and results as a notebook shows them: a picture or a table, with the verdict beside it."""

from base64 import b64encode

from tui_rl.notebook.cards import card_of
from tui_rl.notebook.markup import as_html
from tui_rl.notebook.tables import table_of
from tui_rl.support.display import MimeBundle
from tui_rl.support.extras import has_extra
lazy from tui_rl.notebook.pictures import as_png, pictures_of, with_verdict


def mime_bundle(shown: object) -> MimeBundle:
    """The PNG is for front ends that take no HTML, such as an export to PDF. Text is the repr."""
    card = card_of(shown)
    pictures = pictures_of(card) if has_extra("plots") else []
    table = table_of(card, has_picture=bool(pictures))
    bundle = {"text/html": as_html(card, [as_png(each) for each in pictures], table)}
    if pictures:
        bundle["image/png"] = b64encode(as_png(with_verdict(pictures, card))).decode()
    return bundle
