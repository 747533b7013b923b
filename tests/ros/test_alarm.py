import threading

import pytest

from robostream_bt.errors import ComponentError
from robostream_bt.ros.alarm import Alarm


def tripped():
    alarm = Alarm()
    alarm.trip(ComponentError("the joint states have stopped"))
    return alarm


def test_the_drivers_cause_takes_the_place_of_its_effect():
    (alarm := tripped()).explain(lambda: "a reflex")
    with pytest.raises(ComponentError, match="a reflex"):
        alarm.check()


def test_a_driver_that_does_not_answer_is_not_waited_for():
    answered = threading.Event()
    (alarm := tripped()).explain(lambda: str(answered.wait(60)))
    answered.set()
    with pytest.raises(ComponentError, match="joint states"):
        alarm.check()
