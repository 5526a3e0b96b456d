from tests.app.driver import launched
from tests.session.helpers import map_of
from tests.terminals import INSTALLED, Terminal
from tui_rl.app.controls.tour import STOPS
from tui_rl.session.launch import Launch


async def test_training_and_its_keys_go_on_during_the_tour():
    async with launched(Launch(map_of(pace=0.1)), (80, 24), is_first_start=True) as user:
        await user.click("Take a short tour")
        for number, stop in enumerate(STOPS, 1):
            await user.see(f"Tour, {number} of {len(STOPS)}")
            assert user.app.focused.id == stop.pane
            await user.press("n", "T")
        assert user.snapshot.position.steps == len(STOPS)
        assert "Tour" not in user.text


def test_only_a_first_start_offers_it():
    for is_offered in (True, False):
        with Terminal([INSTALLED, "--pace", "max"]) as terminal:
            terminal.see("Optimal.")
            assert ("Take a short tour" in terminal.text) == is_offered
            terminal.type("q")
            assert terminal.finish() == 0
