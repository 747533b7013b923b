"""The node that gives an object a name of the user's."""

from __future__ import annotations

from robostream_bt.engine import Input
from robostream_bt.goals.naming import find_one
from robostream_bt.goals.open_names import own_name
from robostream_bt.nodes.bases import Instant


class NameObject(Instant):
    """Call an object by this name for as long as it is remembered. Nothing moves."""

    gives_way = True
    ports = (
        Input("object", description="its present name or id"),
        Input("called", description="words of its own, such as 'spare fuse'"),
    )

    def act(self) -> bool:
        context, memory = self.context, self.context.memory
        name = own_name(self.read("called"), memory.cell)
        thing = find_one(memory.world, self.read("object")).things[0]
        memory.rename(thing.id, name)
        if memory.world[thing.id].name != name:
            return self.no(f"{thing.id} keeps the name '{thing.name}', which a goal or the cell has given it")
        context.tell(f"{thing.name} {thing.id} is now called '{name}'")
        return True
