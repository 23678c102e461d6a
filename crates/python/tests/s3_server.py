"""moto's S3 server, in a process of its own on loopback."""

import contextlib
import subprocess
import sys
import uuid

import boto3

PROGRAM = """
import logging, sys
from moto.server import ThreadedMotoServer
logging.disable()
server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
sys.stdin.read()
"""


@contextlib.contextmanager
def running():
    """Gives its address. It ends when its input is closed."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PROGRAM], **pipes) as server:
        yield f"http://127.0.0.1:{int(server.stdout.readline())}"


class Bucket:
    def __init__(self, endpoint):
        self.name = uuid.uuid4().hex
        self.url = f"s3://{self.name}"
        self.options = {"endpoint_url": endpoint, "key": "key", "secret": "secret"}
        login = {"aws_access_key_id": "key", "aws_secret_access_key": "secret"}
        self.client = boto3.client("s3", "us-east-1", endpoint_url=endpoint, **login)
        self.client.create_bucket(Bucket=self.name)

    def put(self, key, content):
        self.client.put_object(Bucket=self.name, Key=key, Body=content)
        return f"{self.url}/{key}"
