from robostream_bt import Achieve, PlaceOn, Sequence, run

tree = Sequence(
    PlaceOn(object="green cube", on="red cube"),
    Achieve(goal="on(blue cube, green cube)"),
)
result = run(tree, scene="examples/row.scene.yaml")
print(result.status, result.reason)
