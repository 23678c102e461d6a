"""The wheel's command behaves as the binary does."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="this needs a shell and signals")

INSTALLED = Path(sys.executable).with_name("urlslice")
ENDLESS = "yes http://a.example/"


@pytest.mark.parametrize(
    "script, status",
    [
        ('"$U" --version; "$U" count -h; "$U" man; "$U" completions zsh', 0),
        ('"$U" count -f domain "$S"/cdx-*.gz', 0),
        ('"$U" fields -f url "$S/urls.txt" --to arrow | "$U" fields -f host', 0),
        ("\"$U\" explain $'/\\xff'", 0),
        ('"$U" fields --colour', 2),
        ('"$U" fields missing', 1),
        (ENDLESS + ' | "$U" fields | head -1; exit ${PIPESTATUS[1]}', 0),
        ('"$U" fields -f host "$S/urls.txt" -o out >&- <&-; cat out', 0),
        ('"$U" fields "$S/urls.txt" >&-', 0),
        (f'ulimit -f 8; {ENDLESS} | "$U" fields -o out; echo $?; ls -A', 0),
        (f'ulimit -f 8; ({ENDLESS} | "$U" fields >out) 2>/dev/null', 128 + signal.SIGXFSZ),
        ('ulimit -d 150000; seq -f a/%.0f 1e9 | "$U" count -f url -j1 -o out', 1),
    ],
)
def test_output_messages_and_status(script, status, binary, samples, tmp_path_factory):
    def outcome(program):
        environment, folder = (
            {**os.environ, "U": program, "S": samples},
            tmp_path_factory.mktemp("c"),
        )
        run = subprocess.run(
            ["bash", "-c", script], cwd=folder, env=environment, capture_output=True
        )
        return run.returncode, run.stdout, run.stderr

    want = outcome(binary)
    assert outcome(INSTALLED) == want and want[0] == status


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("output", [[], ["-o", "out"]])
def test_a_signal_ends_it_and_leaves_no_file(number, output, tmp_path):
    command = [INSTALLED, "fields", "-f", "host", *output]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # The tests may run in the background, where SIGINT is ignored.
    with subprocess.Popen(
        command, cwd=tmp_path, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL), **pipes
    ) as run:
        run.stdin.write(b"http://a.example/\n" * 10)
        run.stdin.flush()
        while not (any(tmp_path.iterdir()) if output else run.stdout.readline()):
            assert run.poll() is None
            time.sleep(0.01)
        run.send_signal(number)
        assert (run.wait(60), run.stderr.read(), list(tmp_path.iterdir())) == (-number, b"", [])
