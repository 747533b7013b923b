from robostream_bt.engine import Action, Condition, Input, Registry, Status, Tree, load_tree


class DoorClosed(Condition):
    """Whether the cell's door is closed."""

    def check(self) -> bool:
        return self.services.door_closed


class Grip(Action):
    """Closes the gripper on an object."""

    ports = (Input("object", str, description="What to hold."),)

    def on_start(self) -> Status:
        self.job = self.services.grip(self.read("object"))
        return Status.RUNNING

    def on_running(self) -> Status:
        return Status.SUCCESS if self.job.done() else Status.RUNNING

    def on_halted(self) -> None:
        self.job.cancel()


registry = Registry()
registry.add(DoorClosed)
registry.add(Grip)
tree = Tree(load_tree("fetch.xml", registry), services=cell)  # cell: any object that the nodes need
while tree.tick() is Status.RUNNING:
    cell.wait()
