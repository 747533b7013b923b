import importlib


class InvalidTaskName(Exception):
    pass


def name_to_task_class(task_file):
    try:
        module = importlib.import_module(f"rlbench.tasks.{task_file}")
    except ModuleNotFoundError as error:
        raise InvalidTaskName(task_file) from error
    return getattr(module, task_file.title().replace("_", ""))
