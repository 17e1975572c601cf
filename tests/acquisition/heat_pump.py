"""Knowledge that uses every key of format 2. Its figures are illustrative."""

RANGES = {"low": [None, 4], "normal": [4, 10], "high": [10, None]}
RANGES_OF_LARGE = {"low": [None, 3], "normal": [3, 8.5], "high": [8.5, None]}
HEAT_PUMP = {
    "format": 2,
    "name": "Pump station",
    "cost_unit": "min",
    "period_days": 30,
    "hours_a_day": 8,
    "one_fault": True,
    "causes": [
        {"id": "fault", "name": "No heat"},
        {"id": "capacitor", "name": "Fan capacitor", "parent": "fault", "only_when": {"model": ["small"]}},
        {"id": "leak", "name": "Refrigerant leak", "parent": "fault", "base": 0.02, "aliases": ["Low on gas"]},
        {"id": "valve", "name": "Valve stuck open", "parent": "fault"},
    ],
    "observations": [
        {
            "id": "model",
            "name": "Model",
            "states": ["small", "medium", "large"],
            "state_labels": ["AW-40", "AW-60", "AW-90"],
            "context": True,
        },
        {"id": "e01", "name": "E01", "group": "Codes", "aliases": ["High pressure"]},
        {"id": "stopped", "name": "Compressor is stopped"},
        {"id": "warmth", "name": "Radiators", "states": ["hot", "lukewarm", "cold"]},
        {
            "id": "superheat",
            "name": "Superheat",
            "states": ["normal", "low", "high"],
            "unit": "K",
            "ranges": RANGES,
            "ranges_when": [{"when": {"model": ["large"]}, "ranges": RANGES_OF_LARGE}],
            "only_when": {"stopped": ["no"]},
            "needs": ["gauges"],
        },
    ],
    "links": [
        {"cause": "capacitor", "item": "e01"},
        {"cause": "capacitor", "item": "stopped"},
        {"cause": "stopped", "item": "warmth", "strength": [0.2, 0.7]},
        {"cause": "leak", "role": "test", "item": "superheat", "shows": "high", "strength": 0.9},
        {"cause": "valve", "role": "test", "item": "superheat", "shows": "low"},
    ],
    "actions": [
        {
            "id": "new_capacitor",
            "name": "Replace the capacitor",
            "fixes": [{"cause": "capacitor"}],
            "only_when": {"model": ["small"]},
            "steps": ["Isolate the unit.", "Swap it."],
            "safety": "Discharge it first.",
            "photos": ["a.jpg", "b.jpg"],
            "manual": "https://example.org/manual#fan",
            "parts": [{"number": "C-1", "name": "Capacitor", "only_when": {"model": ["small"]}}, {"number": "T-2"}],
        },
        {"id": "recharge", "name": "Mend and recharge", "fixes": [{"cause": "leak"}], "needs": ["gauges"]},
    ],
    "setups": [{"id": "gauges", "name": "Fit the gauges", "cost": 12.5}],
}
