"""Makes screenshot.png from the real app in a pty. From the checkout: python -m docs.screenshot"""

import time
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from tests.terminals import INSTALLED, Terminal

SIZE = (112, 32)
WIDTH, HEIGHT, FONT_SIZE = 12, 24, 20
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
BRAILLE = 0x2800
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


def colour_of(name, default):
    """pyte gives one of the 16 colours by its name, and any other in hexadecimal."""
    if name == "default":
        return default
    is_hexadecimal = set(name) <= set("0123456789abcdef")
    return f"#{name}" if is_hexadecimal else name.removeprefix("bright").replace("brown", "gold")


def picture_of(screen):
    fonts = [
        ImageFont.truetype(FONTS / f"DejaVuSansMono{weight}.ttf", FONT_SIZE)
        for weight in ("", "-Bold")
    ]
    image = Image.new("RGB", (screen.columns * WIDTH, screen.lines * HEIGHT))
    pen = ImageDraw.Draw(image)
    for row in range(screen.lines):
        for column in range(screen.columns):
            char, x, y = screen.buffer[row][column], column * WIDTH, row * HEIGHT
            ink, paper = colour_of(char.fg, "#e0e0e0"), colour_of(char.bg, "#121212")
            if char.reverse:
                ink, paper = paper, ink
            pen.rectangle([x, y, x + WIDTH, y + HEIGHT], ink if char.data == "█" else paper)
            if char.data in "▀▄":
                top = y + HEIGHT // 2 * (char.data == "▄")
                pen.rectangle([x, top, x + WIDTH, top + HEIGHT // 2], ink)
            # The font has no Braille.
            elif 0 <= (bits := ord(char.data) - BRAILLE) < 256:
                for bit, (across, down) in enumerate(BRAILLE_DOTS):
                    if bits >> bit & 1:
                        pen.circle((x + 3 + 6 * across, y + 3 + 6 * down), 1.6, ink)
            else:
                pen.text((x, y), char.data, ink, fonts[char.bold])
    return image


def main():
    arguments = [INSTALLED, "tutorial-8x8", "--no-save", "--pace", "max", "--episodes", "300"]
    with Terminal(arguments, size=SIZE) as terminal:
        terminal.see("Optimal.")
        terminal.type("v")
        terminal.see("Maze · values")
        time.sleep(0.5)
        terminal.see("Optimal.")
        picture_of(terminal.screen).save(Path(__file__).with_suffix(".png"), optimize=True)


if __name__ == "__main__":
    main()
