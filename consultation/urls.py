from consultation.consulting import urls as consulting
from consultation.publishing import urls as publishing

app_name = "consultation"
urlpatterns = [*consulting.urlpatterns, *publishing.urlpatterns]
