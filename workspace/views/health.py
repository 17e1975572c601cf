from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse

from workspace.models import Project
from workspace.services import disk


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    """Only the database and the disk count: without Redis people can still edit and consult."""
    try:
        Project.objects.exists()
    except Error:
        return JsonResponse({"status": "the database cannot be reached"}, status=503)
    if disk.is_full():
        return JsonResponse({"status": "the disk is full"}, status=503)
    return JsonResponse({"status": "ok"})
