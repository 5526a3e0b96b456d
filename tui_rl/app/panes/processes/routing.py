"""Finds room on a sheet of characters for the lines between boxes, and for their labels."""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

UP, RIGHT, DOWN, LEFT = range(4)
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))
FREE, UPRIGHT, LEVEL, TAKEN = range(4)
# Beside a step across, which costs 1. A step down is twice as long.
BEND, BEND_AT_AN_END, CROSSING, CLOSE, OFF_CENTRE = 4, 9, 10, 1.5, 0.2


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def area(self) -> tuple[slice, slice]:
        return np.s_[self.y : self.y + self.height, self.x : self.x + self.width]

    def ports(self) -> Iterator[tuple[int, int, int, float]]:
        """Each place just outside a side, the heading away from it, and what it costs."""
        left, top, right, bottom = self.x, self.y, self.x + self.width - 1, self.y + self.height - 1
        for x in range(left + 1, right):
            cost = OFF_CENTRE * abs(x - (left + right) / 2)
            yield from ((x, top - 1, UP, cost), (x, bottom + 1, DOWN, cost))
        for y in range(top + 1, bottom):
            cost = OFF_CENTRE * abs(y - (top + bottom) / 2)
            yield from ((left - 1, y, LEFT, cost), (right + 1, y, RIGHT, cost))


class Point(NamedTuple):
    """Of a line, with its heading as it enters and as it leaves."""

    x: int
    y: int
    entering: int
    leaving: int


class Sheet:
    def __init__(self, width: int, height: int, boxes: Sequence[Box]) -> None:
        self.width, self.height = width, height
        self.used = np.full((height, width), FREE, np.uint8)
        for box in boxes:
            self.used[box.area] = TAKEN
        self._is_box = self.used != FREE

    def route(self, source: Box, target: Box) -> list[Point] | None:
        """The plainest line, found by A*. It crosses others only at right angles."""
        used = np.pad(self.used, 1, constant_values=TAKEN)[1:, 1:].tolist()
        ends = {(x, y): (way ^ 2, cost) for x, y, way, cost in target.ports()}
        right, bottom = target.x + target.width, target.y + target.height

        def least_left(x: int, y: int) -> int:
            return max(target.x - 1 - x, x - right, 0) + 2 * max(target.y - 1 - y, y - bottom, 0)

        def crowding(x: int, y: int, way: int) -> float:
            beside = (used[y - 1][x], used[y + 1][x]) if way % 2 else used[y][x - 1 : x + 2 : 2]
            return CLOSE * (beside.count(TAKEN) + beside.count(UPRIGHT) * (way % 2 == 0))

        type Path = tuple[Point, ...]
        queue: list[tuple[float, float, int, int, int, Path]] = [
            (cost + least_left(x, y), cost + crowding(x, y, way), x, y, way, ())
            for x, y, way, cost in source.ports()
            if used[y][x] == FREE
        ]
        heapq.heapify(queue)
        seen = set()
        while queue:
            _, cost, x, y, way, path = heapq.heappop(queue)
            if way < 0:
                return self.take(path)
            if (x, y, way) in seen:
                continue
            seen.add((x, y, way))
            is_free = used[y][x] == FREE
            if path and is_free and (x, y) in ends:
                inward, extra = ends[x, y]
                total = cost + extra + BEND_AT_AN_END * (inward != way)
                heapq.heappush(queue, (total, total, x, y, -1, (*path, Point(x, y, way, inward))))
            for onward in (way, (way + 1) % 4, (way - 1) % 4) if is_free else (way,):
                to_x, to_y = x + STEPS[onward][0], y + STEPS[onward][1]
                if (there := used[to_y][to_x]) not in (FREE, UPRIGHT if onward % 2 else LEVEL):
                    continue
                total = (
                    cost + 2 - onward % 2 + (CROSSING if there else crowding(to_x, to_y, onward))
                )
                total += (onward != way) * (BEND if path else BEND_AT_AN_END)
                longer = (*path, Point(x, y, way, onward))
                heapq.heappush(
                    queue, (total + least_left(to_x, to_y), total, to_x, to_y, onward, longer)
                )
        return None

    def loop(self, box: Box, side: int) -> list[Point] | None:
        """From a side of the box back to it. One above or below ends in the box's own border."""
        if side % 2:
            if box.height < 4:
                return None
            x, y = box.x + box.width if side == RIGHT else box.x - 1, box.y + box.height // 2 - 1
            far, back = x + STEPS[side][0], side ^ 2
            path = [(x, y, side, side), (far, y, side, DOWN), (far, y + 1, DOWN, back)]
            path.append((x, y + 1, back, back))
        else:
            x, y = box.x + box.width // 2 - 2, box.y - 1 if side == UP else box.y + box.height
            x, back = max(x, box.x + 1), side ^ 2
            last = min(x + 3, box.x + box.width - 2)
            if last == x:
                return None
            path = [(x, y, side, RIGHT), *((at, y, RIGHT, RIGHT) for at in range(x + 1, last))]
            path.append((last, y, RIGHT, back))
        if not all(self._is_free(Box(x, y, 1, 1)) for x, y, *_ in path):
            return None
        points = self.take([Point(*point) for point in path])
        for x, y, *_ in points:
            self.used[y, x] = TAKEN
        if side % 2 == 0:
            points.append(Point(last, y + STEPS[back][1], back, back))
        return points

    def take(self, path: Sequence[Point]) -> list[Point]:
        for index, (x, y, entering, leaving) in enumerate(path):
            can_cross = entering == leaving and 0 < index < len(path) - 1 and not self.used[y, x]
            self.used[y, x] = (LEVEL if leaving % 2 else UPRIGHT) if can_cross else TAKEN
        return list(path)

    def label(self, path: Sequence[Point], width: int, height: int) -> Box | None:
        """Beside the line and near its middle, where it cannot be taken for another's."""
        own = np.zeros(self.used.shape, bool)
        own[[point.y for point in path], [point.x for point in path]] = True
        others = (self.used != FREE) & ~own
        found: list[tuple[int, int, Box]] = []
        rivals = others & ~self._is_box
        for index, (x, y, _, way) in enumerate(path):
            middle = max(0, min(x - (width - 1) // 2, self.width - width))
            level = y - (height - 1) // 2
            places = [(middle, y - height), (middle, y + 1)] * (way % 2)
            for left, top in [*places, (x + 2, level), (x - 1 - width, level)]:
                # A space on each side, unless the sheet ends there.
                first, last = max(left - 1, 0), min(left + width + 1, self.width)
                box = Box(left, top, width, height)
                if not (
                    self._is_free(box) and self._is_free(Box(first, top, last - first, height))
                ):
                    continue
                rows = slice(max(top - 1, 0), top + height + 1)
                cols = slice(max(first - 1, 0), last + 1)
                if not (rivals[rows, left : left + width].any() or rivals[box.area[0], cols].any()):
                    near = others[rows, cols]
                    found.append((near.sum() + abs(2 * index - len(path) + 1), len(found), box))
        if not found:
            return None
        *_, box = min(found)
        self.used[box.area] = TAKEN
        return box

    def _is_free(self, box: Box) -> bool:
        is_inside = 0 <= box.x <= self.width - box.width and 0 <= box.y <= self.height - box.height
        return is_inside and not self.used[box.area].any()
