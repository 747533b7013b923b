"""The ``robostream`` command."""

from __future__ import annotations

import json
import os
import sys


def main() -> None:
    # Our matrices are small, so BLAS threads only spin. This must be said before NumPy is imported.
    # OpenMP's and MKL's variables are left alone, as torch goes by them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from robostream_bt.errors import RobostreamError

    try:
        from robostream_bt.cli.app import build_app

        build_app()(prog_name="robostream")
    except RobostreamError as error:
        _leave("failure", str(error), error.exit_status)
    except KeyboardInterrupt:
        _leave("halted", "interrupted", 130)


def _leave(status: str, reason: str, exit_status: int) -> None:
    from robostream_bt.inspector.terminal import printable
    from robostream_bt.runs.result import Result

    print("error: " + "\n".join(map(printable, reason.splitlines())), file=sys.stderr)
    if "--json" in sys.argv:
        print(json.dumps(Result(reason=reason, exit_status=exit_status).to_json() | {"status": status}))
    sys.exit(exit_status)
