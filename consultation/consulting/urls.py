from django.urls import path

from consultation.consulting.explanation_work import TOPICS
from consultation.consulting.views import afterwards, asking, explaining, starting

ONE = "consultations/<uuid:token>/"

# The pages of a consultation link to one another by appending to its address, which is quicker than reversing.
urlpatterns = [
    path("", starting.home, name="home"),
    path(ONE, asking.show, name="show"),
    path(ONE + "check/", asking.follow_check, name="follow_check"),
    path(ONE + "symptoms/", asking.symptoms, name="symptoms"),
    path(ONE + "photo/", asking.photo, name="photo"),
    *(path(f"{ONE}why/{topic}/", explaining.explain, {"topic": topic}, name=f"why_{topic}") for topic in TOPICS),
    path(ONE + "report/", afterwards.report, name="report"),
    path(ONE + "hand-over/", afterwards.hand_over, name="hand_over"),
    path(ONE + "take-over/", afterwards.take_over, name="take_over"),
    path(ONE + "outcome/", afterwards.outcome, name="outcome"),
    path("consultations/", starting.own, name="own"),
    path("guides/<slug:token>/", starting.public, name="public"),
    path("projects/<int:project_id>/consult/", starting.project_page, name="project"),
    path("projects/<int:project_id>/try/", starting.try_draft, name="try_draft"),
    path("projects/<int:project_id>/insights/", afterwards.insights, name="insights"),
]
