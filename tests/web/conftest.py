import subprocess
import sys
from contextlib import ExitStack

import httpx2
import pytest


class Server:
    """The real command, on a free port of loopback."""

    def __init__(self, project_file, *options):
        command = [sys.executable, "-m", "sumparts", "serve", "--project", project_file]
        self.process = subprocess.Popen(
            [*command, "--port", "0", *options], stdout=subprocess.PIPE, text=True
        )
        self.link = self.process.stdout.readline().strip()
        self.url = self.link.split("#")[0]
        self.api = self.connect()

    def connect(self):
        """Each thread needs its own: a shared pool may close a connection that it just lent."""
        # A connection that is kept could be reused just as the server closes it.
        limits = httpx2.Limits(max_keepalive_connections=0)
        return httpx2.Client(
            base_url=f"{self.url}api/", timeout=120, limits=limits, trust_env=False
        )

    def kill(self):
        self.process.kill()
        self.process.communicate()
        self.api.close()

    def start_project(self, name, rows, annotators, **plan):
        """The project's address under the API, and each annotator's secret."""
        query = {"name": name, "annotators": annotators, **plan}
        made = self.api.post("projects/file", params=query, content=rows).raise_for_status()
        path = f"projects/{made.json()['project']}"
        return path, [member["secret"] for member in self.api.get(path).json()["annotators"]]


@pytest.fixture(scope="session")
def start_server():
    with ExitStack() as running:

        def start(*arguments):
            server = Server(*arguments)
            running.callback(lambda: server.process.returncode is None and server.kill())
            return server

        yield start


@pytest.fixture(scope="session")
def server(start_server, toy_model, tmp_path_factory):
    project_file = tmp_path_factory.mktemp("served") / "project.sqlite"
    return start_server(project_file, "--model", toy_model.store.folder.path)
