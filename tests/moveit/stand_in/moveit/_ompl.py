"""OMPL's RRT-Connect to a joint goal, and a timing for its path."""

from itertools import count, pairwise

import numpy as np

from moveit._problem import Refusal, sample_times, trapezoid


def solve(problem, goal, parameters):
    """The refusals are those of ModelBasedPlanningContext::logPlannerStatus."""
    goal = np.clip(problem.vector(goal[0]), problem.lower, problem.upper)  # JointConstraint::configure
    if not problem.within_bounds(problem.start) or problem.collides(problem.start):
        raise Refusal("START_STATE_INVALID")
    if problem.collides(goal):
        raise Refusal("TIMED_OUT")  # RRT-Connect finds no state for its goal tree
    name = f"{problem.options.planning_pipeline}.{problem.group}.longest_valid_segment_fraction"
    fraction = parameters.typed(name, 0.01)
    steps = np.abs(goal - problem.start).sum() / (fraction * (problem.upper - problem.lower).sum())
    path = np.array([problem.start, goal])
    if any(map(problem.collides, np.linspace(*path, int(steps) + 2))):
        path = _search(problem, goal, fraction)
    return np.zeros(len(path)), path


def timed(problem, path, parameters):
    """TimeOptimalTrajectoryGeneration::computeTimeStamps, but for its blends."""
    if np.isinf(problem.acceleration).any():
        raise Refusal("FAILURE")  # "No acceleration limit was defined for joint"
    options = problem.options
    least = parameters.typed(f"{options.planning_pipeline}.totg.min_angle_change", 0.001)
    if np.abs(path - path[0]).max() <= least:
        return np.zeros(1), path[:1]
    fast, brisk = (
        scaling if 0 < scaling <= 1 else 1.0  # verifyScalingFactor
        for scaling in (options.max_velocity_scaling_factor, options.max_acceleration_scaling_factor)
    )
    legs, elapsed = [], 0.0
    for start, end in pairwise(path):
        span = np.maximum(np.abs(end - start), 1e-12)
        limits = fast * (problem.velocity / span).min(), brisk * (problem.acceleration / span).min()
        duration, share = trapezoid(1.0, *limits)
        legs.append((elapsed, share, end - start))
        elapsed += duration
    times = sample_times(elapsed)
    return times, path[0] + sum(np.outer(share(times - begins), step) for begins, share, step in legs)


def _search(problem, goal, fraction):
    from ompl import base, geometric, util

    util.setLogLevel(util.LOG_NONE)
    size = len(goal)
    space, bounds = base.RealVectorStateSpace(size), base.RealVectorBounds(size)
    for index, (lower, upper) in enumerate(zip(problem.lower, problem.upper, strict=True)):
        bounds.setLow(index, lower)
        bounds.setHigh(index, upper)
    space.setBounds(bounds)
    space.setLongestValidSegmentFraction(fraction)
    setup, first, last = geometric.SimpleSetup(space), space.allocState(), space.allocState()
    first[0:size], last[0:size] = problem.start.tolist(), goal.tolist()
    setup.setStateValidityChecker(lambda state: not problem.collides(state[0:size]))
    setup.setStartAndGoalStates(first, last)
    setup.setPlanner(geometric.RRTConnect(setup.getSpaceInformation()))
    rounds = count()
    setup.solve(base.PlannerTerminationCondition(lambda: next(rounds) > 200 * problem.options.planning_time))
    if not setup.haveExactSolutionPath():
        raise Refusal("TIMED_OUT")
    setup.simplifySolution()
    return np.array([state[0:size] for state in setup.getSolutionPath().getStates()])
