class ReadScale(Routine):
    """Weigh what is on the scale."""

    ports = (Output("grams", float),)

    def run(self):
        self.write("grams", (yield from self.context.inbox.fetch("scale", scale.read)))
        return Status.SUCCESS
