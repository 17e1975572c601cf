from tests.operating.test_backups import ALL, unpacked


def test_a_released_guide_that_chose_no_stop_rule_gets_the_economical_one(tmp_path):
    site = unpacked(ALL[0], tmp_path)
    script = (
        "from django.core.management import call_command; call_command('migrate', verbosity=0)\n"
        "from consultation.models import StoredGuide\n"
        "settings = StoredGuide.objects.get(number=1).settings\n"
        "print('Found', settings.stop, settings.stop_rule, settings.doubt)"
    )
    assert "Found None economical 0.1" in site.run("manage", "shell", "--command", script)
