from django.urls import include, path

from acquisition.sheets import views
from workspace.access import project_view
from workspace.models import Role

for_experts = project_view(Role.EXPERT)

in_table = [
    path("import/", for_experts(views.upload), name="import_table"),
    path("import/<int:table_id>/", for_experts(views.preview), name="preview_import"),
    path("imported/<int:revision>/", views.imported, name="imported_table"),
    path("export.<slug:extension>", views.export, name="export_table"),
    path("print/", views.printable, name="print_table"),
]
urlpatterns = [
    path("projects/new/table/", views.upload, name="new_from_table"),
    path("projects/new/table/<int:table_id>/", views.preview, name="preview_table"),
    path("projects/<int:project_id>/table/", include(in_table)),
]
