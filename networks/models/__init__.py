from networks.models.corrections import StoredCorrection
from networks.models.imported_networks import ImportedNetwork
from networks.models.versions import Version

__all__ = ["ImportedNetwork", "StoredCorrection", "Version"]
