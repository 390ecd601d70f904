"""The advice and the refusals of a scan, each under a stable code. Nothing branches on their wording.

A message gives the cause, and whatever the player can do that is the same through every door. A remedy that is an
option on the command line and a button on the page is only named here, and each door words it.
"""

from typing import Literal, TypeAlias

from .words import listed

Remedy: TypeAlias = Literal["base", "length", "mat", "corners", "rectangle", "cards", "known_mat", "spots"]

REMEDIES: dict[Remedy, str] = {
    "base": "name one model's base with `base`",
    "length": "name two points and the length between them with `length`",
    "mat": "give the mat's size as `mat`",
    "corners": "give the `corners`",
    "rectangle": "give the size of something else with those corners as `rectangle`",
    "cards": "take another photo with a printed card in view",
    "known_mat": "give the earlier scan's `known_mat`",
    "spots": "name two points that this photo and the game's table both show with `spot`",
}
"""As the library and the API word them."""

_TAP: tuple[Remedy, ...] = ("base", "length")
_CROPPED = "A cropped photo can also cause this: use it as the camera took it."

MESSAGES: dict[str, tuple[str, *tuple[Remedy, ...]]] = {
    # Refusals: the photo itself.
    "too_dark": ("The photo is too dark to measure. Turn on more light, or the flash, and retake it.",),
    "too_blurred": ("The photo is too blurred to measure. Tap the screen to focus, hold still, and retake it.",),
    "too_low": ("The photo is from too low down or too far away to measure. Retake it from closer and higher up.",),
    "tilt_open": ("The photo shows too little to fix the table's tilt. Step back until it shows more.", "cards"),
    "view_blocked": ("The mat cannot be seen: something is in the way, or the light has gone.",),
    "too_many_models": ("The photos show {count:,} models, over the limit of {most:,}.",),
    # Its scale.
    "scale_open": ("Nothing in the photo fixes its scale.", "base", "length", "cards"),
    "mat_in_doubt": ("By its bases, the outline in the photo may not be a {given} in mat. Check its size.", *_TAP),
    "other_mat_fits": (
        "By its bases, the photo fits a mat of {mat} in at least as well as the {given} in given. Check its size.",
        *_TAP,
    ),
    "tap_missed": ("No base shows clearly at that point, nor beside it.", *_TAP),
    "tap_fits_twice": ("What was named fits two scales. Check it, or try a model that stands clear.", *_TAP),
    "tap_against_mat": (
        "What was named does not fit a mat of {given} in. Check both, leave one out, or try another model.",
    ),
    "tap_against_anchor": (
        "By the {method}, the base or length that was named is {share:.0%} of its size. Check both, or leave one out.",
    ),
    # The mat, a rectangle and the cards.
    "nothing_known": ("The photo shows no clear base, and nothing else of known size.", "mat", "length", "cards"),
    "corners_of_what": ("Nothing says how far apart those corners are.", "mat", "rectangle"),
    "no_outline": (
        "Cannot find the mat's four edges. Retake the photo with it all in view.",
        "corners",
        "length",
        "cards",
    ),
    "two_outlines": ("Two outlines could be the mat, such as its own and the table's.", "corners"),
    "wrong_shape": (
        f"The outline does not have the shape of a {{mat}} inch mat. Check the size. {_CROPPED}",
        "corners",
    ),
    "wrong_corners": (f"Those corners do not have the shape of {{mat}} inches. Check them, and the size. {_CROPPED}",),
    "rectangle_needs_corners": ("A rectangle needs its corners too.", "corners"),
    "rectangle_in_game": ("A rectangle cannot tell where on the game's table a photo is. Leave it out.",),
    "card_against_mat": ("By the card, the outline in the photo is not {mat} inches.",),
    "cards_need_mat": ("The corner cards do not say how large an area they mark out.", "mat"),
    "cards_against_mat": (
        "The corner cards do not mark out {mat} inches. Check that size, that each card lies flat with its tip on the "
        "corner that it names, and the ruler on their page.",
    ),
    "card_hidden": ("Too little of the card shows clearly. Move it clear of the models, or come closer.",),
    "card_warped": ("The card does not look flat and true. Flatten it, and check its page's ruler. " + _CROPPED,),
    # Earlier photos.
    "pattern_unmatched": (
        "The photo does not match the known mat: it shows another table, or too little of the mat's pattern. "
        "Step back and retake it.",
        "cards",
    ),
    "pattern_repeats": ("The photo fits two places on the known mat, whose pattern repeats. Step back and retake it.",),
    "unplaced": (
        "The photo cannot be placed on the game's table: it shows another, or too little that the earlier photos show.",
        "spots",
    ),
    "spots_misfit": ("Those points are {share:.0%} as far apart in this photo as on the table. Check them.", "spots"),
    "frame_unknown": (
        "This photo can be measured from the {method}, but that cannot tell where on the game's table it is. "
        "Take one that shows more of the mat.",
    ),
    "update_unplaced": (
        "The photo was measured by the {method}, which cannot tell how it lies on the earlier table.",
        "known_mat",
        "corners",
    ),
    "camera_moved": (
        "The mat is not where the saved calibration has it: the camera or the mat has moved. "
        "Scan without the calibration, to make a new one.",
    ),
    "bases_moved": (
        "The bases are not the size and shape that the saved calibration gives them: the camera has moved or zoomed. "
        "Scan without the calibration, to make a new one.",
    ),
    "other_mat": ("The {what} is for a mat of {mat} inches, not {given}.",),
    "no_overlap": (
        "It does not match the others: it shows another table, or too little of the mat's pattern. "
        "Let each photo overlap another by a third.",
    ),
    "no_side_matches": (
        "The photo does not match the first one from any side. Check that both are of one table, with nothing moved in "
        "between. On a plain cloth, more models or terrain in both will show which side is which.",
    ),
    "mosaic_has_no_mat": ("The photos join up, but do not show the four edges of one {mat} inch mat.",),
    "mosaic_wrong_shape": ("The photos do not join into a flat mat of {mat} inches. Check the size. " + _CROPPED,),
    "other_moment": (
        "Photo {number} has only {count} of {expected} models where the others have them. "
        "To be merged, photos must be of one table, with nothing moved in between.",
    ),
    "moved_between": (
        "At least {count} models were moved between photos {first} and {second}, so the two cannot be merged. "
        "Give them one at a time, or only the later one.",
    ),
    "edge_unseen": ("This needs the table's {sides} edge, which the photo does not show.", "corners"),
    # A game in progress.
    "other_table": ("The photo looks like another table. It would change {changed} of the game's {count} models.",),
    "photo_known": ("The game already has this photo.",),
    "changes_most": ("The photo would change {changed} of the game's {count} models.",),
    "clock_moved": ("The game has just moved on. It is now: {clock}.",),
    "army_exists": ("Another army is already saved as {name}. Replace it, or give this one another name.",),
    # Advice.
    "soft": ("The photo is a little blurred, so models may be missed. Tap the screen to focus, and hold still.",),
    "rough": ("Distances may be {share:.0%} off.", "cards"),
    "scale_doubted": (
        "The bases do not quite fit the {what}, which may not be its stated size, or not level with them. "
        "That is allowed for, but distances may be {share:.0%} off.",
    ),
    "rectangle_rough": ("Far from the rectangle this is rough. Use a larger one with clear edges.", "cards"),
    "edges_unseen": ("No table edge shows at the {sides}, so nothing is measured from one there.",),
    "edges_from_corners": ("No edge shows at the {sides}, so positions are only as exact as the corners given.",),
    "placed_roughly": ("Little ties this photo to the last, so a move of under {error_in:g} in is not seen.", "cards"),
    "mat_turned": ("The near edge is the {near_in:g} inch one.",),
    "mat_off_size": ("The mat looks {mat} inches, a little off the size given. Lay it flat, and measure it.", "mat"),
    "mat_contradicted": ("The mat in the photo measures about {shown} in, not the {given} in given. Check its size.",),
    "mat_partly_outside": ("Part of the mat is outside the photo. Models there are not on this table.",),
    "cards_for_pattern": ("The photo did not match the known mat's pattern, so the cards were used.",),
    "card_for_mat": ("The card was used, not the mat. {reason}",),
    "cards_off_scale": (
        "The corner cards look {share:.0%} of their size. That does no harm if they were printed so, "
        "but otherwise the play area is not the size given: measure it.",
    ),
    "cards_missing": ("The {cards} card did not show clearly. With all four it is more exact.",),
    "calibration_unchecked": (
        "Only the bases show whether the camera has moved since the calibration, so the errors allow for a small move. "
        "If it has moved, calibrate again.",
    ),
    "view_coarse": (
        "Part of the view is too coarse, down to {px_per_in:.0f} pixels an inch where {needed} are needed, so models "
        "may be missed. Use more pixels, or fill the photo with the mat from higher up.",
    ),
    "no_scene_network": (
        "This computer lacks the pretrained network, so more dice and scenery pass for models, and vehicles are "
        "missed. Start tapeless once with the internet on. {cause}",
    ),
    "view_low": ("The view is low, so models hide the bases behind them. Hold the camera higher.",),
    "no_models": ("No model was found. If there are some, check the mat's size, and that the photo is sharp.",),
    "unconfirmed": (
        "{count} models are in only one of the photos. If any were moved in between, they are here twice.",
    ),
    "contradicted": ("One photo shows bare ground where another has models, so {count} of those are left doubtful.",),
    "not_found": ("The photo does not show {models}, left as before. Remove any that are no longer on the table.",),
}
"""By code: the words, with a place for each fact, and then the remedies."""


def words_of(code: str, facts: dict[str, object]) -> tuple[str, tuple[Remedy, ...]]:
    """A message with its facts filled in, and its remedies."""
    words = {name: listed(list(map(str, fact))) if isinstance(fact, list) else fact for name, fact in facts.items()}
    return MESSAGES[code][0].format_map(words), MESSAGES[code][1:]


def with_remedies(reason: str, remedies: tuple[Remedy, ...], wording: dict[Remedy, str]) -> str:
    """One message, in a door's own `wording`."""
    ways = ", or ".join(wording[remedy] for remedy in remedies)
    return f"{reason} To settle it, {ways}." if ways else reason
