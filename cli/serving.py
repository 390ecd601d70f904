"""`tapeless serve`."""

from typing import TYPE_CHECKING

import click

from .setup import setup_options

if TYPE_CHECKING:
    from ..play.setup import Setup


@click.command(short_help="Serve the page and the API on this computer.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="The default is 8000. 0 takes any free one.")
@setup_options
def serve(port: int, setup: "Setup") -> None:
    """Serve the page and the API, to this computer only, until Ctrl-C.

    The options that describe the table are defaults, which a request may override. --corners are the first photo's.
    """
    from ..models.detector import open_detector
    from ..server.app import create_app
    from ..server.listening import listen, serve_on

    with listen(port) as listener:
        detector = open_detector(setup.device, setup.weights)
        app = create_app(setup)
        address = "http://{}:{}".format(*listener.getsockname())
        click.echo(f"Scans will run on {detector.device} with {detector.backend}.")
        click.echo(f"The page is at {address}/ and the API's docs at {address}/docs. Ctrl-C stops it.")
        serve_on(listener, app)
