"""The pictures of an animation. What does not move is drawn once, and copied."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from PIL import Image

from tui_rl.exporting.captions import image_of
from tui_rl.exporting.grid_views import (
    GridView,
    Panel,
    map_as_held,
    panels_of,
    situation_in_words,
    situations_along,
    table_view,
    visits_of,
    where_updated,
    with_gap_named,
)
from tui_rl.exporting.moments import Look
from tui_rl.exporting.pictures import (
    MOST_VALUES,
    Size,
    blank_canvas,
    draw_panels,
    draw_truth,
    process_size,
    size_for,
)
from tui_rl.exporting.policy_map import (
    AGENT_COLOUR,
    FAINT,
    ROUTE_COLOUR,
    ROUTE_LAYER,
    Limits,
    cell_size,
    draw_cells,
    draw_route,
    frame_grid,
    limits_of,
    mark_loop,
    situation_of,
    write,
)
from tui_rl.exporting.process_map import draw_values, mark_state
from tui_rl.problems.problem import Problem
from tui_rl.runs.run import Run
from tui_rl.solving.evaluation import policy_values
from tui_rl.solving.route import Route
from tui_rl.worlds.dynamics import Floats, Indices
from tui_rl.worlds.states import AGENTS
from tui_rl.worlds.world import World

# Of a process's states, by which two moments are compared.
MOST_COMPARED = 50_000
# In points.
SMALLEST_DISC, LARGEST_DISC = 9.0, 26.0


class Frames[Picture](ABC):
    """Those of a run whose greedy policy takes `route`. All have one size."""

    def __init__(self, run: Run, route: Route) -> None:
        self._run, self._route = run, route
        self._label = "estimate" if run.problem.prediction else "max Q"
        self._q = run.q
        if run.problem.author and run.problem.author.holds == "policy":
            self._label, self._q = "true value of the policy", _valued_policy(run)

    def _table(self, run: Run) -> Floats:
        return self._q if run is self._run else run.q

    @abstractmethod
    def look(self, run: Run) -> Look[Picture]: ...

    @abstractmethod
    def learning(self, pictures: Sequence[Picture]) -> Iterator[Image.Image]: ...

    @abstractmethod
    def following(self, steps: Sequence[int]) -> Iterator[Image.Image]:
        """The route after each of these numbers of steps."""


class GridFrames(Frames[list[GridView]]):
    def __init__(self, run: Run, route: Route) -> None:
        super().__init__(run, route)
        self._panels = panels_of(route)
        views = self._views(run)
        self._size = size_for(views[: route.world.space.agents] if run.problem.author else views)
        self._limits = limits_of(view.values for view in views)

    def look(self, run: Run) -> Look[list[GridView]]:
        views, (low, high) = self._views(run), self._limits
        values = np.concatenate([np.ravel(view.values) for view in views])  # type: ignore[arg-type]
        chosen = np.array([view.chosen for view in views if view.chosen is not None])
        return Look(views, values / (high - low), chosen)

    def learning(self, pictures: Sequence[list[GridView]]) -> Iterator[Image.Image]:
        self._limits = limits_of(view.values for views in pictures for view in views)
        board = _Board(
            self._size, pictures[-1], self._label, self._limits, pictures[0][0].has_blanks
        )
        for views in pictures:
            board.show(views)
            yield board.image(lambda axes, index: None)

    def following(self, steps: Sequence[int]) -> Iterator[Image.Image]:
        route, space = self._route, self._route.world.space
        # Each agent's panel follows the situation in which it last had to move.
        starts = [min(agent, route.steps) for agent in range(space.agents)]
        acted, along, visits = (
            max(route.steps - 1, 0),
            situations_along(route),
            visits_of(self._run),
        )

        def moves(step: int) -> list[int]:
            latest = min(step, acted)
            return [max(first, latest - (latest - first) % space.agents) for first in starts]

        def situations(step: int) -> list[int]:
            return [int(along[move]) for move in moves(step)]

        def views(states: list[int]) -> list[GridView]:
            whole = (table_view(route.world, state, self._q, route, visits) for state in states)
            return [view.shrunk(MOST_VALUES)._replace(actors=[]) for view in whole]

        def draw_step(axes: Axes, agent: int) -> None:
            # What was walked in another situation followed other arrows, so it is faint.
            first, move = starts[agent], moves(step)[agent]
            others = np.flatnonzero(along[first : move : space.agents] != along[move])
            since = first + space.agents * (int(others.max(initial=-1)) + 1)
            if since > first:
                draw_route(axes, route, Panel(agent, first, since), FAINT)
            draw_route(axes, route, Panel(agent, since, step))
            mark_loop(axes, route, step)
            _draw_actors(axes, route.world, route.states[step])

        met = views([*{each for step in steps for each in situations(step)}])
        limits = _closer(self._limits, limits_of(view.values for view in met))
        has_blanks = any(view.has_blanks for view in met)
        board = _Board(self._size, views(situations(0)), self._label, limits, has_blanks)
        shown = None
        for step in steps:
            if step == route.steps and space.agents == 1:
                # Nobody acts after the end, so the values stay while what is held moves on.
                world, end = route.world, route.states[step]
                held, words = map_as_held(world, end), situation_in_words(world, end)
                board.show([views(situations(step))[0]._replace(map=held, situation=words)])
            elif situations(step) != shown:
                board.show(views(shown := situations(step)))
            yield board.image(draw_step)

    def _views(self, run: Run) -> list[GridView]:
        route, world = self._route, run.problem.world
        followed = route if run is self._run else None
        q, visits = self._table(run), visits_of(run)
        return [
            with_gap_named(
                table_view(world, route.states[panel.first], q, followed, visits), panel
            ).shrunk(MOST_VALUES)
            for panel in self._panels
        ]


class _Board:
    """Panels whose ticks and scales stay, while their cells are drawn again."""

    def __init__(
        self, size: Size, views: list[GridView], label: str, limits: Limits, has_blanks: bool
    ) -> None:
        # Matplotlib has no annotations for copying regions.
        self._canvas: Any = cast("Any", blank_canvas(size))
        self._limits, figure = limits, self._canvas.figure
        # The scale stays, so it explains the blanks of any frame.
        views = [view._replace(has_blanks=has_blanks) for view in views]
        self._panels = draw_panels(figure, views, label, limits)
        for axes in self._panels:
            axes.title.set_text("")
            for artist in _contents(axes):
                artist.remove()
        self._canvas.draw()
        self._empty = self._canvas.copy_from_bbox(figure.bbox)

    def show(self, views: list[GridView]) -> None:
        self._canvas.restore_region(self._empty)
        for axes, view in zip(self._panels, views, strict=True):
            for artist in _contents(axes):
                artist.remove()
            draw_cells(axes, view, self._limits)
            frame_grid(axes, view.map)
            axes.title.set_text(situation_of(view))
            below = [each for each in _contents(axes) if each.zorder < ROUTE_LAYER]
            _draw(axes, [*below, *axes.spines.values(), axes.title])
        self._below_route = self._canvas.copy_from_bbox(self._canvas.figure.bbox)

    def image(self, draw_more: Callable[[Axes, int], None]) -> Image.Image:
        self._canvas.restore_region(self._below_route)
        for index, axes in enumerate(self._panels):
            with _removing_additions(axes):
                draw_more(axes, index)
                _draw(axes, [each for each in _contents(axes) if each.zorder >= ROUTE_LAYER])
        return image_of(self._canvas)


def _draw_actors(axes: Axes, world: World, state: int) -> None:
    size = min(max(0.72 * cell_size(axes, world.map), SMALLEST_DISC), LARGEST_DISC)
    for layer, ((row, col), actor) in enumerate(world.layout.actors(state), 6):
        colour = AGENT_COLOUR if actor in AGENTS else ROUTE_COLOUR
        # Beside a junction, and not on its name.
        at = (row + 0.28, col - 0.28) if world.map.junctions else (row, col)
        axes.plot(*at[::-1], "o", ms=size, mfc=colour, mec="white", clip_on=False, zorder=layer)
        write(axes, at, actor.value, 0.55 * size, color="white", weight="bold").set_zorder(layer)


class Estimates(NamedTuple):
    problem: Problem
    values: Floats
    policy: Indices


class ProcessFrames(Frames[Estimates]):
    def __init__(self, run: Run, route: Route) -> None:
        super().__init__(run, route)
        self._last = self._estimates(run)
        self._limits = self._limits_of([self._last])
        self._size = process_size(route.world)
        self._position: Any = None

    def look(self, run: Run) -> Look[Estimates]:
        found, (low, high) = self._estimates(run), self._limits
        stride = 1 + len(found.values) // MOST_COMPARED
        return Look(found, found.values[::stride] / (high - low), found.policy[::stride])

    def learning(self, pictures: Sequence[Estimates]) -> Iterator[Image.Image]:
        self._limits = self._limits_of(pictures)
        for estimates in pictures:
            yield image_of(self._drawn(estimates).figure.canvas)  # type: ignore[arg-type]

    def following(self, steps: Sequence[int]) -> Iterator[Image.Image]:
        self._limits = _closer(self._limits, self._limits_of([self._last]))
        axes = self._drawn(self._last)
        canvas: Any = axes.figure.canvas
        still = canvas.copy_from_bbox(axes.figure.bbox)
        for step in steps:
            canvas.restore_region(still)
            with _removing_additions(axes) as additions:
                mark_state(axes, self._route.world, self._last.values, self._route.states[step])
                _draw(axes, additions())
            yield image_of(canvas)

    def _estimates(self, run: Run) -> Estimates:
        policy = run.problem.greedy_policy(run.q)
        values = np.take_along_axis(self._table(run), policy[:, None], 1)[:, 0]
        values = where_updated(values, visits_of(run))
        return Estimates(run.problem, np.where(run.problem.world.playable, values, np.nan), policy)

    def _limits_of(self, pictures: Sequence[Estimates]) -> Limits:
        prediction = self._run.problem.prediction
        truth = prediction.values[prediction.scored] if prediction else None
        return limits_of([*(each.values for each in pictures), truth])

    def _drawn(self, estimates: Estimates) -> Axes:
        """Each is laid out as the last is, so that nothing jumps."""
        if self._position is None:
            axes = self._axes(self._last)
            axes.figure.get_layout_engine().execute(axes.figure)  # type: ignore[union-attr, arg-type]
            self._position = axes.get_position(original=True)
        axes = self._axes(estimates)
        axes.figure.canvas.draw()
        return axes

    def _axes(self, estimates: Estimates) -> Axes:
        problem, values, policy = estimates
        figure = blank_canvas(self._size, laid_out=not self._position).figure
        axes = figure.add_subplot() if self._position is None else figure.add_axes(self._position)
        draw_values(axes, problem.world, values, policy, self._label, self._limits)
        if problem.prediction:
            draw_truth(axes, problem.world, problem.prediction.values)
        return axes


def _valued_policy(run: Run) -> Floats:
    """A policy's own numbers only mark its actions, so those get their exact values."""
    problem, policy = run.problem, run.problem.greedy_policy(run.q)
    values = policy_values(problem.world.dynamics, policy, problem.optimum.discount)
    return np.where(policy[:, None] == np.arange(run.q.shape[1]), values[:, None], -np.inf)


def _closer(learning: Limits, learned: Limits) -> Limits:
    """The route keeps the scale of the learning, unless its own values are lost in that."""
    (low, high), (least, most) = learning, learned
    return learned if most - least < (high - low) / 2 else (min(low, least), max(high, most))


def _contents(axes: Axes) -> list[Artist]:
    return [*axes.images, *axes.collections, *axes.lines, *axes.patches, *axes.texts]


def _draw(axes: Axes, artists: list[Artist]) -> None:
    for artist in sorted(artists, key=lambda each: each.zorder):
        axes.draw_artist(artist)


@contextmanager
def _removing_additions(axes: Axes) -> Iterator[Callable[[], list[Artist]]]:
    before = set(_contents(axes))

    def additions() -> list[Artist]:
        return [artist for artist in _contents(axes) if artist not in before]

    yield additions
    for artist in additions():
        artist.remove()
