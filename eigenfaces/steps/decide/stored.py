"""Match against the people in a gallery file."""

from functools import partial

from eigenfaces.model import Model
from eigenfaces.steps.decide.matcher import Matcher, template
from eigenfaces.storage import Encoder, Roster, VectorCache


def encoder_of(model: Model) -> Encoder:
    """What a gallery needs of a model. It caches both results under the fingerprint, so a change
    to how they are worked out must change that too.
    """
    return Encoder(model.fingerprint, model.describe, partial(template, model))


def load_matcher(model: Model, cache: VectorCache) -> tuple[Roster, Matcher]:
    """Everyone enrolled, and a matcher whose rows they are. Call it in a reading transaction."""
    roster = cache.roster()
    return roster, Matcher(
        model,
        roster.templates,
        lambda rows: cache.vectors_of(roster.ids[row] for row in rows),
        roster.strangers,
    )
