from django.urls import include, path

from consultation.publishing import views
from consultation.testing import views as testing

in_project = [
    path("publish/", views.overview, name="publishing"),
    path("publish/settings/", views.settings, name="guide_settings"),
    path("publish/second-opinion/", views.opinion, name="second_opinion"),
    path("publish/versions/<int:number>/live/", views.make_live, name="make_live"),
    path("publish/audience/", views.audience, name="audience"),
    path("tests/", testing.saved_cases, name="testing"),
    path("tests/run/", testing.run_cases, name="run_cases"),
    path("tests/cases/new/", testing.edit_case, name="new_case"),
    path("tests/cases/<int:case_id>/", testing.edit_case, name="case"),
    path("tests/cases/<int:case_id>/remove/", testing.remove_case, name="remove_case"),
    path("tests/outcomes/", testing.outcomes, name="recorded_outcomes"),
    path("tests/simulation/", testing.simulation, name="simulation"),
    path("tests/learning/", testing.learning, name="learning"),
    path("tests/learning/decide/", testing.decide, name="decide_proposals"),
]
urlpatterns = [path("projects/<int:project_id>/", include(in_project))]
