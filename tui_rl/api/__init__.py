"""The Python interface. Settings are keywords, such as `max_steps=100` and `lambda_=0.9`.

Each part is imported on use, so that plain training never waits for comparing or exporting.
"""

lazy from tui_rl.api.comparing import compare, comparison_plan
lazy from tui_rl.api.examples import ExampleResult, run_example
lazy from tui_rl.api.judging import Judgement, TableJudgement, judge, judge_all
lazy from tui_rl.api.loading import load
lazy from tui_rl.api.planning import Plan, plan
lazy from tui_rl.api.solving import Solution, solve
lazy from tui_rl.api.training import Result, open_run, train

__all__ = [
    "ExampleResult",
    "Judgement",
    "Plan",
    "Result",
    "Solution",
    "TableJudgement",
    "compare",
    "comparison_plan",
    "judge",
    "judge_all",
    "load",
    "open_run",
    "plan",
    "run_example",
    "solve",
    "train",
]
