from django.urls import path

from workspace.api import history, jobs, projects

urlpatterns = [
    path("", projects.ProjectView.as_view(), name="project"),
    path("history/", history.HistoryView.as_view(), name="history"),
    path("history/<int:revision>/", history.ChangeView.as_view(), name="change"),
    path("history/<int:revision>/undo/", history.UndoView.as_view(), name="undo"),
    path("jobs/", jobs.JobsView.as_view(), name="jobs"),
    path("jobs/<uuid:job_id>/", jobs.JobView.as_view(), name="job"),
    path("jobs/<uuid:job_id>/cancel/", jobs.CancelJobView.as_view(), name="cancel_job"),
]
