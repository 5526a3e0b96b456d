import json

import pytest

from tests.recorded.cases import CASES, RESULTS, outcome

RECORDED = json.loads(RESULTS.read_text("utf-8"))


@pytest.mark.parametrize(("world", "algorithm"), CASES)
def test_tables_histories_and_verdicts_are_as_recorded(world, algorithm):
    found, recorded = outcome(world, algorithm), RECORDED[f"{world}: {algorithm}"]
    # The sparse solver's last digits depend on the processor's linear algebra. The rest are exact.
    values = [value and pytest.approx(value, rel=1e-9) for value in recorded["values"]]
    assert found == recorded | {"values": values}
