"""Packaging for pip and for colcon (ament_python)."""

import sys

from setuptools import find_packages, setup

if sys.version_info < (3, 11):  # noqa: UP036  # colcon does not heed python_requires
    sys.exit(
        "robostream_bt needs Python 3.11 or later, as MuJoCo does, so it does not run on ROS 2 Humble. "
        "Use Jazzy or Kilted, if need be in a container."
    )

setup(
    name="robostream_bt",
    version="0.2.0",
    description="A behavior-tree task executive for robot arms that remembers the scene",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=[
        *find_packages(include=["robostream_bt", "robostream_bt.*"]),
        *find_packages("skills"),
        *find_packages("sim"),
        "robostream_trees",
    ],
    package_dir={
        "robostream_skills": "skills/robostream_skills",
        "robostream_sim": "sim/robostream_sim",
        "robostream_trees": "trees",
    },
    package_data={
        "": [
            "py.typed",
            "*.xml",
            "*/*.xml",
            "*.urdf",
            "*/*.urdf",
            "*/*/*.urdf",
            "*.yaml",
            "*/*.yaml",
            "static/*",
            "starter/*.in",
        ]
    },
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/robostream_bt"]),
        ("share/robostream_bt", ["package.xml"]),
        ("share/robostream_bt/launch", ["launch/executive.launch.py", "launch/simulator.launch.py"]),
        (
            "share/robostream_bt/config",
            ["config/executive.yaml", "config/simulator.yaml", "config/robostream.rviz"],
        ),
        ("lib/robostream_bt", ["scripts/executive", "scripts/simulator"]),
    ],
    install_requires=[
        "beautifulsoup4>=4.12",
        "httpx>=0.26",
        "mujoco-core>=4.2",
        "networkx>=3.0",
        "numpy>=1.26",
        "ompl>=2.0",
        "pillow>=10.1",
        "py_trees>=2.3",
        "pycollada>=0.8",
        "pydantic>=2.11",
        "pyyaml>=6.0",
        "rich>=13.7",
        "ruamel.yaml>=0.17.21",
        "scikit-image>=0.22",
        "scipy>=1.11",
        "shapely>=2.1",
        "starlette>=0.40",
        "trimesh>=4.6",
        "typer>=0.15",
        "uvicorn>=0.30",
        "xacro>=2.0",
    ],
    extras_require={
        "dask": ["distributed>=2024.1"],
        "docs": ["mkdocs>=1.6,<2", "mkdocs-material>=9.5,<10"],
        "groot": ["pyzmq>=25"],
        "mcap": ["foxglove-schemas-protobuf>=0.4", "mcap-protobuf-support>=0.5"],
        "modbus": ["pymodbus>=3.17"],
        "models": [
            "llguidance>=1.9",
            "num2words",
            "protobuf",
            "sentencepiece",
            "torch>=2.6",
            "torchvision",
            "transformers>=5.27.1",
        ],
        "open3d": ["open3d>=0.19"],
        "realsense": ["pyrealsense2>=2.59"],
        # The checkers and their stubs are capped: a new release of one may reject code that has not changed.
        "test": [
            "robostream_bt[groot,mcap,modbus]",
            "btview",
            "hypothesis",
            "import-linter",
            "mypy<2.6",
            "pytest",
            "pytest-xdist",
            "ruff<0.18",
            "types-PyYAML<=6.0.12.20261230",
        ],
    },
    entry_points={
        "console_scripts": ["robostream = robostream_bt.cli.main:main"],
        "robostream.backends": [
            "gazebo = robostream_sim.gazebo.backend:open_backend",
            "mujoco = robostream_sim.embedded.backend:open_backend",
            "outside = robostream_sim.outside.backend:open_backend",
            "rlbench = robostream_sim.rlbench.backend:open_backend",
            "ros = robostream_bt.ros.backend:open_backend",
        ],
        "robostream.commands": [
            "bench = robostream_sim.benchmark.command:bench",
            "check-backend = robostream_sim.conformance.command:check_backend",
            "check-moveit = robostream_skills.motion.moveit.command:check_moveit",
            "chrono = robostream_sim.benchmark.chrono.command:chrono",
            "install-gazebo = robostream_sim.gazebo.installation:install_gazebo",
            "install-libero = robostream_sim.outside.simulators:install_libero",
            "install-maniskill = robostream_sim.outside.simulators:install_maniskill",
            "install-ogbench = robostream_sim.outside.simulators:install_ogbench",
            "install-robosuite = robostream_sim.outside.simulators:install_robosuite",
        ],
        "robostream.motion": [
            "builtin = robostream_skills.motion.builtin:BuiltinMotion",
            "moveit = robostream_skills.motion.moveit:MoveItMotion",
        ],
        "robostream.region_skills": [
            "place = robostream_skills.placement.place_in_region:placing_skill",
            "push = robostream_skills.pushing.skills:sliding_skill",
        ],
        "robostream.skills": ["builtin = robostream_skills:SKILLS"],
        "robostream.tasks": [
            "basic = robostream_sim.benchmark.suites:BASIC",
            "clutter = robostream_sim.benchmark.clutter:TASKS",
            "disturbed = robostream_sim.benchmark.suites:DISTURBED",
            "long-horizon = robostream_sim.benchmark.suites:LONG_HORIZON",
            "libero = robostream_sim.outside.simulators:LIBERO_TASKS",
            "maniskill = robostream_sim.outside.simulators:MANISKILL_TASKS",
            "ogbench = robostream_sim.outside.simulators:OGBENCH_TASKS",
            "own = robostream_sim.outside.task:OWN_TASKS",
            "random = robostream_sim.benchmark.random_suite.generator:TASKS",
            "rlbench = robostream_sim.rlbench.tasks:TASKS",
            "robosuite = robostream_sim.outside.simulators:ROBOSUITE_TASKS",
            "short-horizon = robostream_sim.benchmark.suites:SHORT_HORIZON",
            "side-view = robostream_sim.benchmark.suites:SIDE_VIEW",
            "storage = robostream_sim.benchmark.suites:STORAGE",
            "tabletop = robostream_sim.benchmark.suites:TABLETOP",
        ],
    },
    zip_safe=False,
)
