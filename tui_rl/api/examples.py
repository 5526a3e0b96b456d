"""The figures and exercises of a course."""

from dataclasses import dataclass
from pathlib import Path

lazy from matplotlib.figure import Figure

from tui_rl.analysis.reports import Report
from tui_rl.api.comparing import compare
from tui_rl.api.planning import Plan, plan
from tui_rl.api.training import Result, train
from tui_rl.comparing.comparison import Comparison
from tui_rl.examples.catalogue import Example, Part, load_example
from tui_rl.exporting.files import chart_writer, check_run_destinations
from tui_rl.support.display import Displayable
from tui_rl.support.extras import require_extra
from tui_rl.support.files import user_path, write_files
lazy from tui_rl.exporting.example_figure import example_figure

type PartResult = Plan | Result | Comparison


@dataclass(frozen=True, eq=False)
class ExampleResult(Displayable):
    """`results` has what `plan`, `train` or `compare` returns, for each of the commands."""

    example: Example
    results: tuple[PartResult, ...]

    def figure(self) -> Figure:
        """Matplotlib's, to be changed or saved."""
        require_extra("plots")
        works = [
            each.stage if isinstance(each, Plan) else each.run if isinstance(each, Result) else each
            for each in self.results
        ]
        return example_figure(self.example, works)

    def export(self, *, chart: str | Path, force: bool = False) -> None:
        """The file's extension picks its format."""
        path = user_path(chart)
        check_run_destinations({"chart": path}, force)
        write_files({path: chart_writer(path, self.figure)})

    def report(self) -> Report:
        """What `--json` prints."""
        return self.example.report() | {"results": [each.report() for each in self.results]}

    def __repr__(self) -> str:
        return f"<Example {self.example.heading}>"


def run_example(name: str) -> ExampleResult:
    """Runs the commands of one of `list_examples()`, and prints nothing."""
    example = load_example(name)
    return ExampleResult(example, tuple(map(_result_of, example.parts)))


def _result_of(part: Part) -> PartResult:
    if part.verb == "compare":
        return compare(part.map, **part.keywords)
    return (plan if part.verb == "plan" else train)(part.map, **part.keywords)
