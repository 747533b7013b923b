import json
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import pytest

from robostream_bt.cli.inspect import inspect
from robostream_bt.errors import InputError
from robostream_bt.inspector.web import launch, serving
from web.support import SUCCESS, Recording

DEADLINE = 120  # s


def state(url):
    view = httpx.get(url.partition("#")[0] + "api/view", timeout=DEADLINE, trust_env=False)
    return view.json()["run"]["state"]


@contextmanager
def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def taken():
    with socket.create_server(("127.0.0.1", 0)) as other:
        yield other.getsockname()[1]


def test_it_serves_on_loopback_before_the_run_begins_and_ends_with_its_block(tmp_path):
    with serving(tmp_path / "not yet", port=0) as url:
        assert (urlsplit(url).hostname, state(url)) == ("127.0.0.1", "waiting")
    launch.listen("127.0.0.1", urlsplit(url).port).close()


def test_a_default_port_that_is_taken_gives_way_to_a_free_one(taken, monkeypatch):
    monkeypatch.setattr(launch, "DEFAULT_PORT", taken)
    with launch.listen("127.0.0.1", None) as listener:
        assert listener.getsockname()[1] != taken


def test_a_port_that_was_asked_for_and_cannot_be_had_is_an_error(tmp_path, taken):
    for port, words in ((taken, f"port {taken} is in use"), (70_000, "a port from 1024 to 65535")):
        with pytest.raises(InputError, match=words), serving(tmp_path, port=port):
            pass


def test_killing_the_parent_leaves_no_server(tmp_path):
    code = """if True:
        import sys, time
        from robostream_bt.inspector.web import serving
        with serving(sys.argv[1], port=0) as url:
            print(url, *{"numpy", "starlette", "uvicorn"} & set(sys.modules), flush=True)
            time.sleep(600)
    """
    with python(code, tmp_path) as parent:
        url, *heavy_imports = parent.stdout.readline().split()
        assert (state(url), heavy_imports) == ("waiting", [])
        parent.kill()
        assert parent.communicate(timeout=DEADLINE) == ("", "")  # the server holds stderr open while it lives


def test_inspect_prints_one_object_and_serves_until_it_is_interrupted(tmp_path):
    Recording(tmp_path).write("end", result=SUCCESS)
    code = "from robostream_bt.cli.main import main; main()"
    with python(code, "inspect", tmp_path, "--port", 0, "--json") as process:
        assert state(json.loads(process.stdout.readline())["url"]) == "ended"
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=DEADLINE)[0], process.returncode) == ("", 0)


def test_inspect_refuses_a_directory_that_holds_no_run(tmp_path):
    with pytest.raises(InputError, match="journal"):
        inspect(tmp_path)
