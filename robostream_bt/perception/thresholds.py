"""Every threshold that perception decides by. One set serves real and simulated frames.

Lengths are metres, angles radians, and colours levels of 0 to 255.
"""

import math

# The table

#: A point this near to a plane supports it: two deviations of depth noise at a metre.
TABLE_BAND = 0.006
#: The share of the picture that the table must fill.
MIN_TABLE_SHARE = 0.03
#: A plane that the calibration tilts by more than this is not the table.
MAX_TABLE_TILT = math.radians(8)
#: A table this near to its declared height is at that height, and the calibration is off.
MAX_TABLE_SHIFT = 0.006
#: A surface this near to the declared height is the one that is meant, whatever else is larger.
DECLARED_HEIGHT_ERROR = 0.05
#: A surface of this area (m²), and this far above the largest, is a table on a floor.
TABLE_AREA, TABLE_LEGS = 0.12, 0.3
#: One of this area is a floor, if a table stands on it.
FLOOR_AREA = 1.0
#: What stands this near to the visible table may be on it, as the wall of a bin is.
TABLE_EDGE = 0.03
#: What is longer than this is a wall or the room's furniture.
ROOM_SIZE = 1.3
#: A surface this wide is a table, and not the floor of a bin.
TABLE_WIDTH = 0.5
#: What runs this far along its edge is a wall or its rim.
WALL_LENGTH = 0.4
#: Colours within so many levels of each other are shades of one table top.
TABLE_SHADES = 40.0
#: A colour that is found on this share of the table's tiles is its pattern,
PATTERN_SPREAD = 0.35
#: and so is a flat patch that is longer than this.
MARKER_SIZE = 0.35
#: Surfaces further apart than this are not one heap, of which a part may reach past the visible table.
HEAP_GAP = 0.03
#: Added to the measured depth noise, for the warp and quantisation that averaging leaves.
NOISE_FLOOR = 0.0005
#: Two deviations of a typical depth reading at 1 m, for a frame whose noise was not measured.
DEPTH_NOISE = 0.005

# The arm

#: How far outside its modelled shape the arm may appear, through calibration error and flying pixels.
ARM_MARGIN = 0.007
#: A real robot bulges out of its modelled shapes by up to this much.
BULGE = 0.035
#: Its base is made of the shapes whose centres are this near to its first axis.
BASE_RADIUS = 0.1
#: What ends this far above the table hangs in the air, unless something hides its foot.
AFLOAT = 0.025
#: What hangs this near to a piece of the arm is the arm too. One link may hide the start of the next.
LINK_GAP = 0.08
#: The underside of a ball or a bowl is out of sight, so only what is this far up is seen to hover.
HOVERING = 0.07
#: What leaves the top of the picture above this height, and is narrower than this, is an arm or a post.
POST = 0.3

#: What is further than this from the base is out of any arm's way.
REACH = 1.5

# Splitting by geometry

#: What is higher than this above the table is an object, whatever its colour.
RAISED = 0.008
#: So is an area whose mean height is above this, as a tray's floor is and a marker is not,
LIFTED = 0.0018
#: and above this many deviations of such means on the bare table, which a warped depth image raises.
RIPPLES = 4.0
#: Where those means deviate by more than this, a marker's thickness cannot be measured.
MARKER_RIPPLE = 0.0007
#: Surfaces that meet in a hollow sharper than this belong to different objects.
CREASE_ANGLE = math.radians(25)
#: Pixels to either side over which that angle is measured: enough to average out depth noise.
CREASE_REACH = 4
#: Fewer pixels than this are no evidence of anything.
MIN_PIXELS = 30
#: Only so many of a frame's pieces are looked at, the largest first. The rest stay occupied space.
MOST_PIECES = 120
#: Beside a printed object, a piece smaller than a square of this side is a fragment of its edge.
FRAGMENT = 0.02
#: A step in depth this high is an edge between two surfaces, not noise.
DEPTH_STEP = 0.010
#: Pieces that touch in the picture are not one object if they are this far apart in space. It is more than
#: the strip of floor that a tray's near wall hides.
BEHIND = 0.04

# Splitting by colour

#: Two colours are one surface's under different light if they point this nearly the same way in RGB,
CHROMATICITY_ANGLE = math.radians(5)
#: or if sensor noise of this many levels makes up the difference.
COLOR_NOISE = 7.0
#: Below this saturation a colour is white, grey or black.
NEUTRAL = 0.2
#: From this one it is a strong colour.
VIVID = 0.5
#: A surface is plain if even colours cover this share of it. Any other is printed, and colour parts nothing.
PLAIN_SHARE = 0.93
#: It is of one colour, but for grain or wear, from this share.
EVEN_SHARE = 0.75
#: A surface with this many marks in the middle of it is printed, however even the rest is.
PRINT_MARKS = 3
#: So is one of more regions than a tall tower has, such as wood with a strong grain.
PRINT_REGIONS = 12
#: So is one with colour edges on this share of it. A tower of the smallest cubes has them on a third.
PRINT_EDGES = 0.45
#: No shadow is darker than this share of the lit table, and no sheen brighter than the second.
SHADOW, SHEEN = 0.35, 1.3
#: A step in brightness by this factor is cut even at a ridge. If it was only light, the pieces are rejoined.
EDGE_SHADING = 1.85
#: Wood grain and coloured shadows stay within this angle of the table's own colour.
GRAIN_ANGLE = math.radians(8)
#: Bare table in even light stays within this factor of its median brightness.
GRAIN_SHADING = 1.1

#: A channel at this level is clipped, and may truly be any brighter.
CLIPPED = 250

# Joining

#: Two pieces touch where their depths differ by less than this across their border.
TOUCH = 0.014
#: A border is an object's own edge if the surface falls away by this slope on both sides.
RIDGE_SLOPE = 0.45
#: A plain block is an object of its own from this width, and a printed one from the second.
PLAIN_BLOCK, PRINTED_BLOCK = 0.015, 0.025
#: A thinner one must be this wide.
SLAB = 0.04
#: So is a piece of any form that shows a square of this side, unless its neighbour has its colour,
BULKY_PIECE = 0.055
#: and a lump that shows a square of this side, and stands on the table or on something much broader.
LUMP = 0.03
#: Up to this size, a heap of many irregular pieces is one thing.
TOY_SIZE = 0.2
#: A wall is no thicker than this.
WALL_WIDTH = 0.026

# Shapes

#: A point this far from a fitted surface, beyond twice the depth noise, is not on it.
SURFACE_TOLERANCE = 0.002
#: An outline this many pixels from the fitted one does not follow it.
OUTLINE_TOLERANCE = 1.5
#: A shape explains a mask if it misses no more than this share of its points and outline.
MAX_MISFIT = 0.12
#: Up to this width, plain things are taken to be blocks of exact shape.
BLOCK_SIZE = 0.1
#: Anything else may depart from its ideal shape by this share of its size, as a carton bulges.
FORM_ERROR = 0.012
#: Surfaces this near to each other are in contact.
CONTACT = 0.004
#: A size is trusted if the view determines each side this well.
TRUSTED_SIZE = 0.0006
#: A marker's thickness, which only the mean of many depth readings resolves.
MARKER_THICKNESS = 0.001
#: A new object must show a square of this side, and a marker be this wide. Less is a fringe or a stain.
MIN_WIDTH = 0.015
#: One that stands clear on a level surface may be as small as this.
SMALLEST = 0.008
#: An object may go on this far behind what hides it,
HIDDEN_LENGTH = 0.08
#: and does if that accounts for this many more pixels of its colour than it covers of anything else.
GLIMPSE = 8

# Bodies of several pieces

#: Nothing longer than the first is tried as one, nor what is as wide as the second and not flat.
BODY_SIZE, BULKY = 0.3, 0.145
#: What is narrower than this is no block to be handled alone, but a part of what it touches.
SLENDER = 0.021
#: A cylinder on a wider one is a bottle's neck up to this width, and on a thin plate a knob up to the second.
NECK, KNOB = 0.024, 0.036
#: What is wider than this, low, and has a knob is a pot with its lid on rather than a bottle.
POT = 0.068

#: Nothing is larger than this that an arm might move.
FURNITURE = 0.35

# Expectations

#: An object is at its expected place within this distance: a placement's 15 mm, and the calibration's error.
NEAR = 0.020
#: As MAX_MISFIT, for a remembered shape, which cannot change its size to suit the mask.
KNOWN_MISFIT = 0.18
#: A surface is at its expected depth within this distance, beyond twice the depth noise.
PRESENCE_TOLERANCE = 0.003
#: A colour may seem to change by this angle from one view to the next.
RECALL_ANGLE = math.radians(9)
#: Light alone changes a surface's brightness by no more than this factor,
MAX_SHADING = 2.6
#: or by this one between two sights of a strong colour, whose hue tells more than its brightness.
HARD_SHADING = 6.0
#: Two colour words are two colours if their brightness differs by this factor in the same light.
OTHER_SHADE = 1.45
#: The light on an upright face as a share of that on a top, where no other object shows it.
SIDE_LIGHT = 0.65
#: A size that memory guessed from part of an object may be off by this factor.
LIKE_SIZE = 1.35
#: One shape fits plainly better than another if its cost is lower by this factor.
PLAINLY_BETTER = 1.3
#: An object is out of view if this share of it is behind something unknown.
OBSTRUCTED = 0.8

# Masks from a model

#: A piece belongs to the largest mask that covers this share of it.
WITHIN_MASK = 0.5
#: A piece is cut between masks that lie mostly within it, if each covers this share of it.
MASK_PART = 0.2
#: A plain piece of exact shape and at least this size is a block, whatever mask it lies in.
OWN_BLOCK = 0.02
#: A mask and a token are the same object from this intersection over union.
SAME_MASK = 0.4
#: A pixel is as it was if its depth (at a metre) and its colour have changed by no more than these,
STILL_DEPTH, STILL_COLOR = 0.012, 30.0
#: and an object is, if this share of its pixels are, with mean changes of no more than these.
STILL_SHARE = 0.4
STILL_MEAN_DEPTH, STILL_MEAN_COLOR = 0.002, 5.0
