"""A web server on loopback, which misbehaves on request."""

import http.server
import re
import threading
import zlib


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, self.path.partition("?")[0]
        server.requests.append((self.path, self.headers))
        if server.statuses:
            status = server.statuses.pop(0)
            return status and self.start(status)
        if path in server.redirects:
            return self.start(302, Location=server.redirects[path])
        if path not in server.files:
            return self.start(404)
        content = server.files[path]
        wanted = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        start, end, status, headers = 0, len(content), 200, {"ETag": zlib.crc32(content[:99])}
        if wanted and server.has_ranges:
            if not content:
                return self.start(416)
            start, end, status = int(wanted[1]), min(int(wanted[2]) + 1, end), 206
            headers["Content-Range"] = f"bytes {start}-{end - 1}/{len(content)}"
        if server.tells_length:
            headers["Content-Length"] = end - start
        self.start(status, **headers)
        body = content[start : server.cut(start, end)]
        server.sent += len(body)
        self.wfile.write(body)

    def start(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


class WebServer(http.server.ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.redirects, self.requests, self.sent = {}, {}, [], 0
        self.has_ranges = self.tells_length = True
        # For the next requests. With 0 the server hangs up.
        self.statuses = []
        # Where the connection drops, in an answer for these bytes.
        self.cut = lambda start, end: end
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def serve(self, name, content):
        self.files[f"/{name}"] = content
        return f"{self.url}/{name}"

    def handle_error(self, *_):
        """A client may hang up once it has seen the headers."""

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)
