"""The wording of each guide in use, kept for as long as the guide is."""

from consultation.control.guide import Guide
from consultation.control.wording import Wording
from consultation.models import Consultation
from consultation.services.guides import guide_for
from workspace.caches import kept_with_argument


def wording_for(consultation: Consultation) -> Wording:
    return wording_of(guide_for(consultation.guide_digest, consultation.guide_settings, in_request=True))


@kept_with_argument
def wording_of(guide: Guide) -> Wording:
    return Wording(guide)
