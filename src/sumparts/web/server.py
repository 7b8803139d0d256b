"""Running the workbench."""

import gc
import logging
import socket
import sys
from collections.abc import Sequence
from pathlib import Path

import uvicorn

from sumparts.config import check_range
from sumparts.errors import UsageError
from sumparts.web.access import Access
from sumparts.web.app import create_app
from sumparts.web.workbench import Workbench


def serve(
    model: Path | None, project_file: Path, host: str, port: int, public_names: Sequence[str] = ()
) -> None:
    """Until interrupted. The address to open is printed once the server answers."""
    check_range("port", port, 0, 65535)
    with listen(host, port) as listener:
        workbench, access = Workbench(model, project_file), Access.of(host, public_names)
        app = create_app(workbench, access)
        for loaded in workbench.models.values():
            loaded.store.preload()
        # What is loaded now stays, and collecting it again and again would stall requests.
        gc.freeze()
        logging.getLogger("sumparts").setLevel(logging.WARNING)

        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        address = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"
        if access.moderator_secret:
            address += f"#key={access.moderator_secret}"
            print("This is the moderator's secret link; keep it to yourself.", file=sys.stderr)
        print(f"Saving to {project_file}. Stop with Ctrl+C.", file=sys.stderr)
        print(address, flush=True)
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).split(" (while")[0]
        raise UsageError(
            f"cannot listen on {host}, port {port} ({cause}); choose another --port or --host"
        ) from error
    # Without it, a small answer on a connection that is kept open waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
