from django.urls import include, path

from networks.views import corrections, decisions, review, sensitivity

app_name = "networks"
in_project = [
    path("network/", review.opening, name="review"),
    path("network/graph/", review.graph, name="graph"),
    path("network/matrix/", review.matrix, name="matrix"),
    path("network/beliefs/", review.beliefs, name="beliefs"),
    path("network/table/", review.table, name="table"),
    path("network/node/", review.node, name="node"),
    path("network/decide/", decisions.decide, name="decide"),
    path("network/policy/", decisions.policy, name="policy"),
    path("network/sensitivity/", sensitivity.sensitivity, name="sensitivity"),
    path("corrections/", corrections.overview, name="corrections"),
    path("corrections/new/<str:kind>/", corrections.new, name="new_correction"),
    path("corrections/<int:correction_id>/", corrections.edit, name="correction"),
    path("corrections/<int:correction_id>/remove/", corrections.remove, name="remove_correction"),
]
urlpatterns = [path("projects/<int:project_id>/", include(in_project))]
