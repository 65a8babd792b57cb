"""A loopback web server for feeds and pages, and a way to write feeds."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def item(title="", description="", **fields):
    """An RSS item. The values go in unescaped."""
    fields = {"title": title, "description": description, **fields}
    return "<item>" + "".join(f"<{tag}>{value}</{tag}>" for tag, value in fields.items() if value) + "</item>"


def rss(*items, language="", encoding="utf-8"):
    head = f"<?xml version='1.0' encoding='{encoding}'?><rss version='2.0'><channel><title>The Ledger</title>"
    return f"{head}<language>{language}</language>{''.join(items)}</channel></rss>".encode(encoding)


class Site(ThreadingHTTPServer):
    """`pages` maps a path to bytes, to (status, headers, bytes), or to a function of the request."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.requests, self.closing = {}, [], threading.Event()

    def url(self, path):
        return f"http://127.0.0.1:{self.server_port}{path}"

    def serve(self, path, page):
        self.pages[path] = page
        return self.url(path)

    def asked(self, path):
        """The headers of each request for the path."""
        return [headers for asked, headers in self.requests if asked == path]

    def stall(self, request):
        request.send_response(200)
        request.send_header("Content-Length", "1000")
        request.end_headers()
        self.closing.wait()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        self.server.requests.append((path, self.headers))
        page = self.server.pages.get(path, (404, {}, b""))
        with suppress(ConnectionError):
            if callable(page) and (page := page(self)) is None:
                return
            status, headers, body = (200, {}, page) if isinstance(page, bytes) else page
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def running_site():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.closing.set()
            site.shutdown()
