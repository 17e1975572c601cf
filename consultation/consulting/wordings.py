"""The wording of each guide in use, kept for as long as the guide is."""

from functools import lru_cache

from consultation.consulting.models import Consultation
from consultation.control.guide import Guide
from consultation.control.wording import Wording
from consultation.publishing.guides import guide_for
from consultation.publishing.limits import MAX_CACHED_GUIDES


def wording_for(consultation: Consultation) -> Wording:
    return wording_of(guide_for(consultation.guide_digest, consultation.guide_settings))


@lru_cache(MAX_CACHED_GUIDES)
def wording_of(guide: Guide) -> Wording:
    return Wording(guide)
