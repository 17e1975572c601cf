"""A server that has no compiled kernels yet."""

import re
from contextlib import closing

import pytest

from benchmarks.client import Browser
from benchmarks.first_start import EXAMPLES, reach_first_question
from consultation.control.kernel_compiler import KernelPreparer, compiling_progress
from consultation.control.kernel_warm_up import warm_up
from networks.engine.kernels import Kernel
from tests.operating.installations import Installation, become_administrator
from tests.servers import wait_until


def test_a_small_guide_asks_while_the_kernels_are_compiled_and_progress_is_shown(tmp_path):
    site = Installation(tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "kernels"), ASCERTAIN_LOG_LEVEL="INFO")
    with site.server() as web, closing(Browser(web.port)) as browser:
        assert not list(tmp_path.glob("kernels/**/propagation.*"))
        become_administrator(web, browser)
        reach_first_question(browser, EXAMPLES["cardiac"])
        assert not web.warm and not list(tmp_path.glob("kernels/**/annealing.*"))
        wait_until(lambda: re.search(r"Compiling the kernels: \d+%", web.output.read_text()))
        assert re.search(r'<progress max="100" value="[1-9]', browser.fetch("/compiling/")[0])
        browser.headers = {}
        assert "finishing its installation" in browser.fetch("/")[0]


@pytest.mark.django_db
def test_with_every_kernel_in_the_cache_nothing_is_said(client):
    warm_up()
    reports = []
    preparer = KernelPreparer(reports.append)
    assert compiling_progress() is None
    preparer.start()
    preparer.join()
    assert not reports and Kernel.preparer is None
    assert not client.get("/compiling/").content.strip()
