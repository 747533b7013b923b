from robostream_bt.perception import Expectation, Perceiver, describe, look, read_frame

frame = read_frame("color.png", "depth.png", "camera.json")
seen = Perceiver().observe(frame)
for token in seen.tokens:
    print(describe(token.color, token.solid.shape), token.solid.center)

known = {"first": Expectation(seen.tokens[0].solid, seen.tokens[0].rgb)}
print(Perceiver().observe(frame, expected=known).sightings["first"].token)
print(look(frame, seen.camera_pose, known)["first"].present)
