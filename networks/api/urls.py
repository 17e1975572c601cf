from django.urls import path

from networks.api import corrections, versions

urlpatterns = [
    path("corrections/", corrections.CorrectionsView.as_view(), name="corrections"),
    path("corrections/<int:correction_id>/", corrections.CorrectionView.as_view(), name="correction"),
    path("draft/", versions.DraftView.as_view(), name="draft"),
    path("versions/", versions.VersionsView.as_view(), name="versions"),
    path("versions/<int:version_id>/", versions.VersionView.as_view(), name="version"),
]
