"""A web server on loopback, which misbehaves on request."""

import contextlib
import http.server
import re
import socket
import threading
import zlib


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        # As a proxy, it answers for every host itself.
        server, path = self.server, re.sub(r"^http://[^/]*|\?.*", "", self.path)
        server.requests.append((self.path, self.headers))
        server.clients.append(self.client_address)
        if server.statuses:
            status = server.statuses.pop(0)
            self.close_connection = not status
            return status and self.refuse(status, **server.status_headers)
        if path in server.redirects:
            target = server.redirects[path]
            return self.refuse(302, Location=target() if callable(target) else target)
        if path not in server.files:
            return self.refuse(404)
        content = server.files[path]
        wanted = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        start, end, status = 0, len(content), 200
        headers = {"ETag": zlib.crc32(content[:99]), **server.headers}
        if wanted and server.has_ranges:
            if not content:
                return self.refuse(416)
            start, end, status = int(wanted[1]), min(int(wanted[2]) + 1, end), 206
            headers["Content-Range"] = f"bytes {start}-{end - 1}/{len(content)}"
        if server.tells_length:
            headers["Content-Length"] = end - start
        self.start(status, **headers)
        body = content[start : server.cut(start, end)]
        self.close_connection |= len(body) < end - start or not server.tells_length
        server.sent += len(body)
        self.wfile.write(body)

    def do_CONNECT(self):
        self.server.requests.append((self.path, self.headers))
        self.refuse(407)

    def refuse(self, status, **headers):
        self.start(status, **headers, **{"Content-Length": 0})

    def start(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


class WebServer(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.redirects, self.requests, self.sent = {}, {}, [], 0
        self.has_ranges = self.tells_length = True
        # For the next requests. With 0 the server hangs up.
        self.statuses = []
        # More headers for those answers, and for answers with a file.
        self.status_headers, self.headers = {}, {}
        # The address that each request came from, and all sockets that were accepted.
        self.clients, self._sockets = [], []
        # Where the connection drops, in an answer for these bytes.
        self.cut = lambda start, end: end
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def serve(self, name, content):
        self.files[f"/{name}"] = content
        return f"{self.url}/{name}"

    def process_request(self, request, address):
        self._sockets.append(request)
        super().process_request(request, address)

    def handle_error(self, *_):
        """A client may hang up once it has seen the headers."""

    def __exit__(self, *error):
        self.shutdown()
        for kept_alive in self._sockets:
            with contextlib.suppress(OSError):
                kept_alive.shutdown(socket.SHUT_RDWR)
        super().__exit__(*error)
