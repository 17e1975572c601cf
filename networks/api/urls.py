from django.urls import path

from networks.api import corrections, files, versions

urlpatterns = [
    path("knowledge/", files.KnowledgeView.as_view(), name="knowledge"),
    path("import/", files.ImportView.as_view(), name="import"),
    path("export/<slug:extension>/", files.ExportView.as_view(), name="export"),
    path("corrections/", corrections.CorrectionsView.as_view(), name="corrections"),
    path("corrections/<int:correction_id>/", corrections.CorrectionView.as_view(), name="correction"),
    path("draft/", versions.DraftView.as_view(), name="draft"),
    path("versions/", versions.VersionsView.as_view(), name="versions"),
    path("versions/<int:version_id>/", versions.VersionView.as_view(), name="version"),
]
