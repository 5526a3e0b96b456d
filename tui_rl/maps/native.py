"""Our own format as `write_map` writes it, read with no guessing. Saved runs depend on this."""

from tui_rl.maps.building import map_of, with_header
from tui_rl.maps.features import custom_symbols
from tui_rl.maps.header import Header
from tui_rl.maps.lattice import is_lattice, read_lattice
from tui_rl.maps.model import Map
from tui_rl.maps.picture import split_cells
from tui_rl.maps.roads import read_roads
from tui_rl.maps.source import Row, Source, quoted
from tui_rl.maps.symbols import number_tile, value_of
from tui_rl.support.text import printable

_ROLES = {"X": "wall", "S": "start", "G": "goal", "H": "hole", "C": "cliff"}


def read_native(text: str, name: str = "map") -> Map:
    source = Source(printable(name), text)
    top, divider, _ = text.partition("\n[map]\n")
    header = Header(source, Row(0, top if divider else ""))
    if "legend" in header.values:
        raise header.error("tui-rl's own format has no legend", "legend")
    body = Row(0, text).cut(len(top + divider) if divider else 0)
    return with_header(read_body(header, body), header, {}, text)


def read_body(header: Header, body: Row) -> Map:
    """The map in the lines below `[map]`."""
    source = header.source
    *lines, rest = source.lines(body)
    if rest.text or not lines:
        raise source.error("expected a picture whose every row ends in a newline", rest.offset)
    for line in lines:
        if not line.text.isprintable() or line.text.endswith(" "):
            raise source.error("this row has a control code or a trailing space", line.offset)
    map = read_roads(header, body) if header.has_roads else _read_grid(source, lines, header)
    # Spaces in any other places could be cells.
    pitch = 1 + max(len(each) for each in (*map.junctions.values(), *(t.symbol for t in map.tiles)))
    for line in lines if map.thin_walls is None else ():
        firsts, gaps = line.text[::pitch], line.text[pitch - 1 :: pitch]
        if len(firsts) != map.cols or " " in firsts or gaps.strip():
            raise source.error(f"expected a cell every {pitch} characters in this row", line.offset)
    return map


def _read_grid(source: Source, lines: list[Row], header: Header) -> Map:
    custom = dict.fromkeys(custom_symbols(header), "cell")
    if lines[0].text.startswith(("+---", "+   ")) and is_lattice(lines):
        picture, dialect, floor = read_lattice(source, lines, str), "thin walls", " "
    else:
        picture, dialect, floor = split_cells(source, lines, None, str), "tui-rl", "."
    roles = {**_ROLES, floor: "floor", **custom}
    for symbol in picture.symbols:
        value = value_of(symbol)
        if symbol not in roles and (value is None or number_tile(value).symbol != symbol):
            cause = f"{quoted(symbol)} is not a cell in tui-rl's own format"
            raise source.error(cause, picture.first_offset(symbol))
    legend = {symbol: roles.get(symbol, "reward") for symbol in picture.symbols}
    return map_of(source.name, picture, legend, custom, dialect)
