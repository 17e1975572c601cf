from django.urls import path

from acquisition.api import actions, causes, general_keys, numbers, observations, setups, table
from acquisition.views import converters  # noqa: F401 (registers "slot")

urlpatterns = [
    path("causes/", causes.CausesView.as_view(), name="causes"),
    path("causes/<slug:key>/", causes.CauseView.as_view(), name="cause"),
    path("causes/<slug:key>/move/", causes.MoveCauseView.as_view(), name="move_cause"),
    path("observations/", observations.ObservationsView.as_view(), name="observations"),
    path("observations/<slug:key>/", observations.ObservationView.as_view(), name="observation"),
    path("observations/<slug:key>/photo/", observations.PhotoView.as_view(), name="photo"),
    path("contexts/", observations.ContextsView.as_view(), name="contexts"),
    path("actions/", actions.ActionsView.as_view(), name="actions"),
    path("actions/<slug:key>/", actions.ActionView.as_view(), name="action"),
    path("actions/<slug:key>/photos/", actions.ActionPhotosView.as_view(), name="action_photos"),
    path("actions/<slug:key>/photos/<str:name>/", actions.ActionPhotoView.as_view(), name="action_photo"),
    path("setups/", setups.SetupsView.as_view(), name="setups"),
    path("setups/<slug:key>/", setups.SetupView.as_view(), name="setup"),
    path("general/", general_keys.GeneralView.as_view(), name="general"),
    path("links/", table.LinksView.as_view(), name="links"),
    path("links/<slug:cause>/<slug:role>/<slug:item>/", table.LinkView.as_view(), name="link"),
    path("fixes/", table.FixesView.as_view(), name="fixes"),
    path("fixes/<slug:cause>/<slug:action>/", table.FixView.as_view(), name="fix"),
    path("numbers/", numbers.NumbersView.as_view(), name="numbers"),
    path("numbers/<slot:slot>/", numbers.NumberView.as_view(), name="number"),
    path("numbers/<slot:slot>/answer/", numbers.AnswerView.as_view(), name="answer_number"),
    path("numbers/<slot:slot>/settlement/", numbers.SettlementView.as_view(), name="settle_number"),
]
