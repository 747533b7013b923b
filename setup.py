"""Packaging for pip and for colcon (ament_python)."""

from setuptools import find_packages, setup

setup(
    name="robostream_bt",
    version="0.1.0",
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
    package_data={"": ["py.typed", "*.xml", "*/*.xml", "*/*.urdf", "*/*.yaml"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/robostream_bt"]),
        ("share/robostream_bt", ["package.xml"]),
    ],
    install_requires=[
        "httpx>=0.26",
        "mujoco-core>=4.2",
        "networkx>=3.0",
        "numpy>=1.26",
        "ompl>=2.0",
        "pillow>=10.1",
        "py_trees>=2.3",
        "pydantic>=2.6",
        "pyyaml>=6.0",
        "rich>=13.7",
        "scikit-image>=0.22",
        "scipy>=1.11",
        "shapely>=2.0",
        "typer>=0.15",
    ],
    extras_require={
        "dask": ["distributed>=2024.1"],
        "test": [
            "hypothesis",
            "import-linter",
            "mypy",
            "pytest",
            "pytest-xdist",
            "ruff",
            "types-PyYAML",
        ],
    },
    entry_points={
        "console_scripts": ["robostream = robostream_bt.cli.main:main"],
        "robostream.backends": ["mujoco = robostream_sim.embedded.backend:open_backend"],
        "robostream.commands": ["bench = robostream_sim.benchmark.command:bench"],
        "robostream.motion": ["builtin = robostream_skills.motion.builtin:BuiltinMotion"],
        "robostream.skills": ["builtin = robostream_skills:SKILLS"],
        "robostream.tasks": ["builtin = robostream_sim.benchmark.suites:TASKS"],
    },
    zip_safe=False,
)
