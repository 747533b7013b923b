"""Things that are found on tables. A name fits an object only if it holds its own against these."""

_KINDS = (
    # What a plain shape is, so that it need not pass for anything else.
    "toy block, plain cube, plain cylinder, plain wedge, plain tray, coloured square",
    # Kitchen
    "mug, glass, paper cup, bowl, plate, pot, pan, lid, kettle, teapot, jug, vase, bottle, jar, can, tin",
    "food container, cutting board, spoon, fork, knife, spatula, sponge, towel, salt shaker, candle",
    # Packages
    "cereal box, tea box, biscuit box, cardboard box, bag, tube, spray can, tissue box",
    "milk carton, juice carton, biscuit tin",
    # Food
    "apple, banana, lemon, tomato, grapes, carrot, potato, egg, bread, cake, cookie, cheese, chocolate bar",
    # Desk
    "book, notebook, folder, sheet of paper, envelope, card, pen, eraser, scissors, stapler, roll of tape",
    "phone, laptop, keyboard, computer mouse, remote control, camera, headphones, cable, battery, disc, lamp",
    # Workshop and laboratory
    "screwdriver, hammer, wrench, pliers, drill, brush, screw, gear, bracket, pipe, circuit board, test tube",
    # Personal things and toys
    "key, wallet, watch, glasses, shoe, hat, glove, cloth, soap, toothbrush, toilet roll, plant, basket",
    "ball, dice, toy car, toy animal, doll, rubber duck",
    # What is no object of a task
    "hand, robot arm, table top",
)
GENERAL = tuple(name for kind in _KINDS for name in kind.split(", "))
