"""A web server on loopback whose answers a test scripts."""

import contextlib
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Site:
    url: str = ""
    requests: list = field(default_factory=list)  # (path, headers, time) of each GET


def reply(handler, body=b"", status=200, **headers):
    """A header given as None is left out."""
    handler.send_response(status)
    for name, value in ({"Content_Length": len(body)} | headers).items():
        if value is not None:
            handler.send_header(name.replace("_", "-"), str(value))
    handler.end_headers()
    with contextlib.suppress(OSError):
        handler.wfile.write(b"" if handler.command == "HEAD" else body)


@contextlib.contextmanager
def serving(routes):
    """Each path gives its bytes, or calls its function with the handler. Any other is a 404."""
    site = Site()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests.append((self.path, self.headers, time.monotonic()))
            self.do_HEAD()

        do_POST = do_GET

        def do_HEAD(self):
            route = routes.get(self.path.partition("?")[0])
            if callable(route):
                route(self)
            else:
                reply(self, route or b"", 200 if route else 404)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()


@contextlib.contextmanager
def webhook():
    """Its site's URL, and the path and JSON body of each post to /hook."""
    posts = []

    def take(handler):
        posts.append((handler.path, json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))))
        reply(handler)

    with serving({"/hook": take}) as site:
        yield site.url, posts
