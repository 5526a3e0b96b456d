from tests.app.driver import using


async def test_driving_teaches_an_off_policy_learner_only():
    async with using(pace=0.1) as user:
        await user.press("d", "up", "up", "right")
        await user.see("driven: 2,0 right → 2,1")
        assert user.snapshot.q[10].tolist() == [0, -0.1, 0, 0]
    async with using(pace=0.1, algorithm="sarsa") as user:
        await user.press("d")
        assert "choose an off-policy learner" in user.errors[0]
        assert "driving" not in user.text


async def test_a_move_in_the_past_gets_a_verdict_of_its_own():
    async with using("S G\n", pace="max", steps=1, initial_q=0, seed=1) as user:
        await user.see("return 10. Optimal.")
        await user.press("b", "d", "left", "escape")
        await user.see("Not optimal")
