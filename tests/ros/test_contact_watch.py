import numpy as np
import pytest

from robostream_bt.robot import load_robot
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.contact_watch import ContactWatch, Feeling
from robostream_bt.ros.force_filter import ForceFilter

FR3 = load_robot("fr3")


class Sensor:
    """At 500 Hz, with a bias and noise."""

    positions = FR3.home

    def __init__(self, noise=0.0, start=(0, 0, 0)):
        self._filter, self._time, self._random, self._noise = (
            ForceFilter(),
            0.0,
            np.random.default_rng(0),
            noise,
        )
        self.feels(start, 150)

    def feels(self, force, readings=20, bias=(1.0, -1.0, 1.0)):
        for _ in range(readings):
            self._time += 0.002
            noisy = np.add(force, bias) + self._random.normal(0, self._noise, 3) * any(bias)
            self._filter.add(self._time, np.append(noisy, np.zeros(3)))

    @property
    def noise(self):
        return self._filter.noise

    def load(self):
        return self._filter.force


def watch(sensor, limit, **keys):
    return ContactWatch(sensor, RosConfig(**keys).for_robot(FR3), FR3, limit, free=False)


def test_noise_and_a_wild_reading_are_no_touch_but_a_touch_is():
    sensor = Sensor(noise=0.8)
    watching = watch(sensor, 1.2)
    for _ in range(400):
        sensor.feels((0, 0, 0), 4)
        sensor.feels((0, 0, 50), 1)
        assert watching.feel() is Feeling.NOTHING
    sensor.feels((0, 0, 6))
    assert watching.feel() is Feeling.CONTACT


@pytest.mark.parametrize("reading", [0.0, np.nan])
def test_a_wrench_of_zero_or_of_no_numbers_is_unknown(reading):
    sensor = Sensor(start=(0, 0, 8))
    watching = watch(sensor, 5.0)
    sensor.feels((reading,) * 3, 1, bias=(0, 0, 0))
    assert watching.feel() is Feeling.NUMB
    sensor.feels((0, 0, 8))
    assert watching.feel() is Feeling.NOTHING


@pytest.mark.parametrize(
    ("force", "keys", "feeling"),
    [
        (18, {}, Feeling.NOTHING),
        (23, {}, Feeling.CEILING),
        (23, {"collision_force": 60}, Feeling.NOTHING),
        (15, {"collision_torques": [5] * 7}, Feeling.CEILING),
        (35, {"mode_topic": ""}, Feeling.NOTHING),
    ],
)
def test_a_force_is_kept_below_the_arms_own_thresholds(force, keys, feeling):
    sensor = Sensor()
    watching = watch(sensor, 40.0, **keys)
    sensor.feels((0, 0, force))
    assert watching.feel() is feeling


def test_an_arm_that_bears_too_much_may_back_off_but_not_press_on():
    sensor = Sensor(start=(0, 0, 25))
    watching = watch(sensor, 40.0)
    sensor.feels((0, 0, 24))
    assert watching.feel() is Feeling.NOTHING
    sensor.feels((0, 0, 27))
    assert watching.feel() is Feeling.CEILING


def test_the_bias_of_a_urs_sensor_is_no_force():
    sensor = Sensor(start=(0, 0, 40))
    watching = watch(sensor, 60.0, driver="ur", collision_force=50)
    sensor.feels((0, 0, 45))
    assert watching.feel() is Feeling.NOTHING
    sensor.feels((0, 0, 78))
    assert watching.feel() is Feeling.CEILING
