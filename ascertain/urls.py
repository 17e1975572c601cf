from django.urls import include, path

urlpatterns = [
    path("", include("consultation.urls")),
    path("", include("networks.urls")),
    path("", include("acquisition.urls")),
    path("", include("workspace.urls")),
]

handler400 = "workspace.views.errors.bad_request"
handler404 = "workspace.views.errors.not_found"
handler500 = "workspace.views.errors.server_error"
