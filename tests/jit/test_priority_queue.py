import random

from tui_rl.jit.priority_queue import Queue, pop, push


def test_the_most_urgent_item_leaves_first():
    chance, queue, waiting = random.Random(1), Queue.blank(40), {}
    for turn in range(2000):
        # It fills and empties by turns, with many ties.
        if waiting and chance.random() < (0.1, 0.9)[turn // 200 % 2]:
            most = max(waiting.values())
            assert waiting.pop(pop(queue)) == most
        else:
            item, urgency = chance.randrange(40), chance.randint(-5, 5)
            push(queue, item, urgency)
            waiting[item] = max(urgency, waiting.get(item, urgency))
        assert queue.size[0] == len(waiting)
        assert queue.is_valid()
