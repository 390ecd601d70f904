"""What an answer says when it rests on a convention of ours, or on another source, rather than on the book."""

GAPS = "We measure between bases as seen from above, and read every limit as inclusive."
FIRST_ID = "With no officer, hero or marked leader, we take the model with the first id as the leader."
SHOOTERS_LEADER = "That a shot is measured from the shooters' leader is from a review of the game."
ROLLS = "The table of rolls is from the player-made play sheet."
FLAMER = "We read a flamer's Accuracy as the furthest band that it reaches."
COHESION = (
    "Our copy lacks the rule of cohesion: we use its test for a hero joining a unit, and ask for no single chain."
)
NO_ARCS = "Nothing in our copy of the book depends on facing."
BLOCKING = (
    "We let a piece block when its Size is at least that of both models and neither is on it; models never block."
)
STANDING = "We take a model to stand on a piece when its centre is inside the outline."
DEFAULT_SIZE = "With no `size` given, we take 2 for infantry and 3 for armour."
SHELTER = "We let a piece shelter a model when it meets a line from the centre of the shooters' leader to that base."
FAR_SIDE = "We take a piece's far side as the one nearest the target's leader, and of two, the one nearer the shooters."
SAVES = "The cover saves are from the player-made play sheet."
ZONE = "The diagram is missing from our copy: we take the zone of fire as the convex hull of both groups' bases."
SMALLER = "From one example in the book, we leave out of the zone any model smaller than the shooters' leader."
MELEE = "We take a melee as the target and the enemy infantry in contact with it."
SWEEP = "We slide the base along the path without turning it."
ON_TOP = "We ignore a piece that holds the whole path, as the model is walking on top of it."
RUSH = "How far a rush goes, and that an engaged unit cannot rush, are from the player-made play sheet."
OVERRUN = "We let rushing armour drive over, or stop on, any infantry."
WHOLLY = "We ask that the whole base be inside the zone."
