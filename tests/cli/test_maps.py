import sys

from tui_rl.maps.catalogue import SOURCES, bundled_names


def test_the_list_has_a_line_for_each_map_under_its_source(tui_rl):
    groups = [group.splitlines() for group in tui_rl("maps").out.split("\n\n")]
    assert {title: tuple(line.split()[0] for line in rest) for title, *rest in groups} == SOURCES


def test_a_terminal_gets_descriptions_that_wrap_beside_the_names(tui_rl, monkeypatch):
    piped = tui_rl("maps").out
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out = tui_rl("maps").out
    assert max(map(len, out.splitlines())) <= 80 < max(map(len, piped.splitlines()))
    assert "".join(out.split()) == "".join(piped.split())


def test_the_json_has_each_source_and_size(tui_rl):
    found = {each["name"]: each for each in tui_rl("maps", "--json").json["maps"]}
    assert list(found) == bundled_names()
    windy = found["windy"]
    assert (windy["source"], windy["rows"], windy["cols"]) == ("Sutton and Barto", 7, 10)
    assert (found["car-rental"]["states"], found["car-rental"]["rows"]) == (441, None)


def test_a_world_that_a_program_builds_is_shown_as_that_program(tui_rl):
    shown = tui_rl("maps", "gambler")
    assert "tui_rl.from_transitions(" in shown.out
    assert "--save-map" in shown.err
