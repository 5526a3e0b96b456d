"""Each example shows what its lesson says. The numbers are the textbook's, or worked out apart."""

import numpy as np
from pytest import approx  # noqa: PT013

import tui_rl
from tui_rl.analysis.planning_text import describe_method
from tui_rl.cli.view_output import view_lines
from tui_rl.examples.catalogue import example_names, load_example
from tui_rl.exporting.views import plan_views, read_wanted


def results(name, **fewer):
    """With `fewer` seeds or episodes in its comparisons, where the lesson survives that."""
    return [
        getattr(tui_rl, part.verb)(
            part.map, **part.keywords | (fewer if part.verb == "compare" else {})
        )
        for part in load_example(name).parts
    ]


def rows(comparison):
    return {row["label"]: row for row in comparison.report()["results"]}


def curves(comparison):
    return {label: row["curve"] for label, row in rows(comparison).items()}


def at(curve, *x):
    return np.interp(x, curve["x"], curve["mean"])


def scores(comparison):
    return {line.label: line.curve.mean for line in comparison.study().lines}


def best(plan):
    names = plan.stage.sweeps.world.actions
    return [[names[action].name for action in np.flatnonzero(row)] for row in plan.best_actions]


def test_every_example_has_a_test_here():
    tested = " ".join(globals())
    for name in example_names():
        assert f"test_{name.replace('-', '_').replace('.', '_')}_" in tested


def test_figure_3_2_has_a_below_its_reward_and_b_above():
    (plan,) = results("figure-3.2")
    assert plan.values[:5] == approx([3.3090, 8.7893, 4.4276, 5.3224, 1.4922], abs=1e-4)
    assert (plan.values[15:] < 0).all()


def test_figure_3_5_has_the_optimal_values_and_their_ties():
    (plan,) = results("figure-3.5")
    assert plan.values[:5] == approx([21.9775, 24.4194, 21.9775, 19.4194, 17.4775], abs=1e-4)
    assert best(plan)[5:10] == [["up", "right"], ["up"], ["up", "left"], ["left"], ["left"]]


def test_figure_4_1_is_optimal_after_three_sweeps():
    (plan,) = results("figure-4.1")
    assert plan.values_after(3)[1:4] == approx([-2.4375, -2.9375, -3])
    assert plan.values_after(10)[1:4] == approx([-6.1380, -8.3524, -8.9673], abs=1e-4)
    assert plan.values[1:4] == approx([-14, -20, -22])
    assert plan.optimal_from == 3
    assert plan.sweeps > 200


def test_figure_4_2_takes_four_improvements_that_fit_the_screen():
    part = load_example("figure-4.2").parts[0]
    plan = tui_rl.plan(part.map, **part.keywords, tolerance=0.01)
    assert plan.policy_changes == 4
    assert plan.values[[0, -1]] == approx([421.4141, 636.9896], abs=0.1)
    assert (best(plan)[20 * 21], best(plan)[20]) == (["5"], ["-4"])
    first, second = (plan.errors[sweep - 1] for sweep, _ in plan.improvements[:2])
    assert second < first / 2
    assert 'from the policy "always 0"' in describe_method(plan.stage.sweeps)
    lines = view_lines(plan_views(plan.stage, read_wanted(part.options["show"])), 80)
    assert " ".join(lines[1].split()) == "Policy 0: Policy 1: Policy 2:"
    assert "20 555544333322222111..." in (text := "\n".join(lines))
    assert "Actions: . = 0, a = -1, b = -2, c = -3, d = -4." in text
    assert " 0 421 441 460" in text
    assert max(map(len, lines)) <= 80


def test_figure_4_3_has_the_bold_stake_among_its_ties():
    (plan,) = results("figure-4.3")
    assert plan.values[[1, 25, 50, 75, 99]] == approx(
        [0.002066, 0.16, 0.4, 0.64, 0.964333], abs=1e-6
    )
    stakes = best(plan)
    assert all(str(min(capital, 100 - capital)) in stakes[capital] for capital in range(1, 100))
    assert sum(len(each) > 1 for each in stakes[1:100]) > 50
    assert [stakes[capital][0] for capital in (25, 26, 50, 51)] == ["25", "1", "50", "1"]


def test_figure_5_1_is_noisier_with_a_usable_ace():
    (late,) = results("figure-5.1")
    keywords = load_example("figure-5.1").parts[0].keywords | {"episodes": 10_000}
    early, names = tui_rl.train("blackjack", **keywords), np.array(late.states)
    true = dict(zip(names, late.true_values, strict=True))
    assert true["soft13,2"] == approx(-0.27720, abs=1e-5)
    assert {name[4:6] for name in late.state_values if true[name] > 0} == {"20", "21"}
    soft, hard = (
        np.std((early.values - early.true_values)[np.char.startswith(names, kind)])
        for kind in ("soft", "hard")
    )
    assert soft > 2 * hard
    assert late.rms_error < early.rms_error / 4


def test_figure_5_2_is_learned_but_for_a_few_close_calls():
    learned, plan = results("figure-5.2")
    assert plan.value == approx(-0.046556, abs=1e-6)
    policy = dict(zip(plan.states, best(plan), strict=True))

    def hits(hand):
        return [
            card for card in ["A", *map(str, range(2, 11))] if policy[f"{hand},{card}"] == ["hit"]
        ]

    assert (len(hits("soft17")), hits("soft18"), hits("soft19")) == (10, ["A", "9", "10"], [])
    assert hits("hard13") == ["A", "7", "8", "9", "10"]
    assert hits("hard12") == ["A", "2", "3", "7", "8", "9", "10"]
    assert 0 < np.count_nonzero(learned.policy != plan.policy) <= 5


def test_example_6_2_has_td_ahead_of_monte_carlo():
    run, td, monte_carlo = results("example-6.2", seeds=40)
    assert run.values[run.true_values > 0] == approx(run.true_values[run.true_values > 0], abs=0.12)
    td, monte_carlo = rows(td), rows(monte_carlo)
    assert td["alpha 0.05"]["final"] == approx(0.035, abs=0.006)
    assert monte_carlo["alpha 0.01"]["final"] == approx(0.097, abs=0.006)
    assert max(row["score"] for row in td.values()) < min(r["score"] for r in monte_carlo.values())
    slow, fast = (at(td[f"alpha {alpha}"]["curve"], 10, 100) for alpha in (0.05, 0.15))
    assert fast[0] < slow[0]
    assert fast[1] > slow[1]


def test_example_6_5_grows_steeper():
    comparison, run = results("example-6.5", seeds=10)
    done = at(curves(comparison)["SARSA"], 0, 2000, 4000, 6000, 8000)
    assert (np.diff(done, 2) > 0).all()
    assert done[-1] == approx(165, abs=20)
    assert (run.optimal, run.route.steps) == (True, 15)
    assert max(col for _, col in run.route.cells) > 7


def test_example_6_6_has_sarsa_safer_and_q_learning_optimal():
    comparison, q_learning, sarsa = results("example-6.6", seeds=20)
    late = {label: row["mean_return_last_100"] for label, row in rows(comparison).items()}
    assert late == approx({"SARSA": -25, "Q-learning": -50}, abs=6)
    assert (q_learning.route.steps, sarsa.route.steps) == (13, 17)
    assert sarsa.returns[-100:].mean() > q_learning.returns[-100:].mean()


def test_figure_6_3_has_expected_sarsa_best_at_every_step_size():
    early, late = (
        scores(tui_rl.compare(part.map, **part.keywords | {"seeds": seeds}))
        for part, seeds in zip(load_example("figure-6.3").parts, (10, 1), strict=True)
    )
    for each in (early, late):
        assert (each["Expected SARSA"] > np.maximum(each["SARSA"], each["Q-learning"])).all()
    assert late["Expected SARSA"][-1] == approx(-21, abs=1)
    assert late["SARSA"][-1] < -100


def test_figure_6_5_fools_only_q_learning():
    shares = curves(*results("figure-6.5", seeds=200))
    assert max(shares["Q-learning"]["mean"]) == approx(0.94, abs=0.04)
    assert max(shares["Double Q"]["mean"]) < 0.57
    assert np.mean(shares["Double Q"]["mean"][-50:]) == approx(0.06, abs=0.02)


def test_figure_7_2_has_a_middling_n_best():
    errors = scores(*results("figure-7.2", seeds=5))
    assert min(errors, key=lambda n: errors[n].min()) in ("n-steps 2", "n-steps 4", "n-steps 8")
    alphas = [each.argmin() for each in errors.values()]
    assert alphas == sorted(alphas, reverse=True)


def test_figure_8_2_is_quicker_with_planning():
    steps = [each["mean"] for each in curves(*results("figure-8.2")).values()]
    assert len({each[0] for each in steps}) == 1
    assert [each[1] for each in steps] == approx([680, 154, 40], rel=0.25)
    assert [np.argmax(np.array(each) < 30) + 1 for each in steps] == approx([25, 5, 3], abs=2)


def test_figure_8_4_has_half_of_dyna_qs_runs_never_recover():
    def recovers(seed, **settings):
        return tui_rl.train("blocking-maze", seed=seed, **settings).lengths.sum() > 1020

    assert 4 <= sum(recovers(seed, algorithm="dyna-q") for seed in range(10)) <= 6
    assert all(recovers(seed, algorithm="dyna-q-plus", kappa=0.001) for seed in range(10))
    totals = curves(*results("figure-8.4", seeds=10))
    plain, plus = (np.diff(at(totals[n], 900, 1000, 1100, 2000)) for n in ("Dyna-Q", "Dyna-Q+"))
    assert plain[1] < plain[0] / 4
    assert plus[1] < plus[0] / 4
    assert plus[2] > 1.5 * plain[2]


def test_figure_8_5_has_only_dyna_q_plus_take_the_shortcut():
    totals = curves(*results("figure-8.5", seeds=10))
    plain, plus = (np.diff(at(totals[name], 5000, 6000))[0] for name in ("Dyna-Q", "Dyna-Q+"))
    # The long route has 16 steps, so more goals than this need the short one.
    assert plain < 1000 / 16 < plus


def test_first_maze_ends_on_a_shortest_route():
    run, comparison = results("first-maze", seeds=10)
    assert (run.optimal, run.route.steps) == (True, 8)
    assert (np.diff(at(curves(comparison)["Q-learning"], 1, 30, 200)) > 0).all()


def test_second_maze_stays_at_the_start_at_first():
    early, late = results("second-maze")
    assert "greedy-loop" in [finding.code for finding in early.findings]
    assert early.route.cells == [(7, 0), (7, 0)]
    assert (late.optimal, late.route.steps) == (True, 14)


def test_value_spreads_a_cell_in_each_episode():
    part = load_example("value-spreads").parts[0]
    for episodes in (1, 2, 3):
        q = tui_rl.train(part.map, **part.keywords | {"episodes": episodes}).q
        assert np.flatnonzero(q.max(axis=1)).tolist() == list(range(5 - episodes, 5))


def test_step_size_is_better_the_larger_it_is():
    returns = [row["score"] for row in rows(*results("step-size", seeds=10)).values()]
    assert returns == sorted(returns)


def test_discount_matters_only_while_it_is_strong():
    least, half, most, nearly_one = (
        r["score"] for r in rows(*results("discount", seeds=10)).values()
    )
    assert least + 2 < half < most
    assert nearly_one == approx(most, abs=0.3)


def test_exploration_that_fades_starts_worse_and_ends_better():
    fixed, *fading = rows(*results("exploration", seeds=10)).values()
    for row in fading:
        assert row["score"] < fixed["score"]
        assert row["mean_return_last_100"] > fixed["mean_return_last_100"]


def test_sarsa_or_q_learning_hardly_matters_in_a_maze():
    sarsa, q_learning = (row["score"] for row in rows(*results("sarsa-or-q-learning")).values())
    assert 0 < q_learning - sarsa < 1


def test_shortest_or_best_depends_on_the_discount():
    plain, discounted = results("shortest-or-best")
    assert plain.optimal
    assert discounted.optimal
    assert (plain.route.steps, discounted.route.steps) == (5, 3)
    assert (plain.route.length, discounted.route.length) == (18, 19)


def test_slippery_floor_walks_into_walls():
    (plan,) = results("slippery-floor")
    assert plan.value == approx(0.542026, abs=1e-6)
    assert best(plan)[:5] == [["left"], ["up"], ["up"], ["up"], ["left"]]


def test_moving_obstacles_cost_two_steps():
    (run,) = results("moving-obstacles")
    (_, first), *_, (_, last) = run.route.cells
    assert (run.optimal, run.route.steps) == (True, last - first + 2)


def test_two_agents_learn_to_finish_together():
    (run,) = results("two-agents")
    assert run.optimal
    assert run.route.world.space.agents == 2
