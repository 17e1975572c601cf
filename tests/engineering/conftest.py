from tests.networks.conftest import agv, engineer, pump, switchboard

__all__ = ["agv", "engineer", "pump", "switchboard"]
