"""What every sandbox promises. The loads are small and bounded."""

import io
import os
import random
import time
import urllib.request

import pytest
from PIL import Image

from harness.processes import eventually, running
from harness.server import KEY
from pytest_mka.common import limits
from pytest_mka.common.limits import MB
from pytest_mka.loop.shell import shell
from pytest_mka.sandbox import document_calls
from pytest_mka.sandbox.base import Resources, SandboxFolders
from pytest_mka.sandbox.inventory import take_inventory
from pytest_mka.sandbox.kinds import sandbox_kind
from pytest_mka.sandbox.supervisor import THREADS_PER_PROCESS

SMALL = Resources(memory=200 * MB, processes=30, disk=20 * MB)


@pytest.fixture
def kind(kind_name, tmp_path):
    return sandbox_kind(kind_name, SMALL, [tmp_path])


@pytest.fixture
def sandbox(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    (tmp_path / "given.txt").write_text("given")
    # An engine's options must quote this name. The service behind our `docker` cannot take it.
    folder = tmp_path / ("room:1" if kind.name == "docker" else 'room,"1:2"')
    room = SandboxFolders(folder, read_only={"input": {"given.txt": tmp_path / "given.txt"}})
    with kind.open(room) as opened:
        yield opened


@pytest.fixture
def sh(sandbox):
    tool = shell(sandbox, seconds_left=lambda: 100)
    return lambda command, **more: tool.call({"command": command, **more}).text


@pytest.fixture
def isolated(kind):
    if not kind.isolated:
        pytest.skip("it promises no isolation")


def test_output_and_status_come_back_in_order(sh):
    assert (
        sh("echo a; echo b >&2; printf 'c\\0\\xff'; exit 3") == "a\nb\nc\\0\ufffd\n[exit status 3]"
    )


def test_the_kernel_holds_what_a_runaway_can_do_between_two_looks(sh, kind):
    core, kilobytes, threads = sh("ulimit -c; ulimit -f; ulimit -u").split()[:3]
    assert (core, kilobytes) == ("0", str(20 * 1024 + 1))
    assert (threads == str(30 * THREADS_PER_PROCESS)) == (kind.name == "bubblewrap")


def test_a_shell_that_was_started_ahead_counts_its_seconds_from_the_command(sh):
    sh(":")
    time.sleep(3)
    assert int(sh("echo $SECONDS").split()[0]) < 3


def test_a_shell_that_was_started_ahead_is_gone_when_another_program_runs(sh, sandbox, isolated):
    sh(":")
    listed = sandbox.run(["sh", "-c", "echo /proc/[0-9]*"], timeout=60).stdout.split()
    assert len(listed) == 2, "the server and this program"


def test_files_last_from_one_command_to_the_next(sh, sandbox):
    sh("cp input/given.txt copy; echo t > $TMPDIR/t; echo h > ~/h")
    assert sh("cat copy $TMPDIR/t ~/h") == "givent\nh\n[exit status 0]"
    assert (sandbox.room.workspace / "copy").read_text() == "given"


def test_what_commands_make_is_the_users(sh, sandbox):
    sh("mkdir folder; touch folder/file")
    assert (sandbox.room.workspace / "folder/file").stat().st_uid == os.getuid()


def test_locked_folders_stop_neither_the_next_command_nor_clearing_up(sh, sandbox):
    sh("mkdir -p a/b; touch a/b/c; chmod 0 a/b a $TMPDIR ~ .")
    assert sh("ls; touch $TMPDIR/t ~/h") == "a\ninput\n[exit status 0]"
    sandbox.room.clear()
    assert not sandbox.room.folder.exists()


def test_every_byte_passes_in_and_out(sandbox):
    content = random.Random(1).randbytes(3 * MB)
    done = sandbox.run(["bash", "-c", "cat; echo aside >&2"], stdin=content, timeout=60)
    assert (done.status, done.stdout == content, done.stderr) == (0, True, b"aside\n")


def test_a_program_that_is_not_there_fails_as_a_command(sandbox):
    assert sandbox.run(["no-such-program"], timeout=60).status == 127


def test_a_command_may_be_longer_than_an_argument(sh):
    assert sh(f"wc -c <<END\n{'x' * 300_000}\nEND").startswith("300001")


def test_reading_stdin_ends_at_once(sh):
    assert sh("cat; read line") == "[exit status 1]"


def test_a_hung_command_is_stopped_and_its_output_kept(sh):
    assert sh("echo so far; sleep 100", timeout=3) == (
        "so far\n[stopped: the command went over the limit of 3 s of time]"
    )


def test_a_command_that_closes_its_output_is_still_watched(sh):
    many = "exec >&- 2>&-; for n in {1..50}; do sleep 60 & done; wait"
    assert sh(many).endswith("limit of 30 processes]")


def test_endless_output_is_stopped(sh, monkeypatch):
    monkeypatch.setattr(limits, "COMMAND_OUTPUT_BYTES", 2 * MB)
    assert sh("yes | head -c 50M").endswith("limit of 2 MB of output]")


def test_memory_is_limited_over_all_processes(sh):
    hog = "python -c 'import time; x = b\"x\" * 90_000_000; time.sleep(60)'"
    assert sh(f"{hog} & {hog} & {hog} & wait").endswith("limit of 200 MB of memory]")


def test_processes_are_limited(sh):
    assert sh("for n in {1..50}; do sleep 60 & done; wait").endswith("limit of 30 processes]")


def test_disk_is_limited_and_can_be_freed(sh):
    fill = "for n in 1 2 3; do head -c 9M /dev/zero > $TMPDIR/$n; done; sleep 60"
    assert sh(fill).endswith("limit of 20 MB of disk]")
    assert sh("sleep 0.3; rm $TMPDIR/[123]") == "[exit status 0]"
    assert "limit of 20 MB of disk" in sh("head -c 50M /dev/zero > one")


def test_a_daemon_does_not_outlive_its_command(sh, kind):
    seconds = f"60.{random.SystemRandom().randrange(10**9)}"
    detach = "setsid" if kind.isolated else ""
    assert sh(f"{detach} nohup sleep {seconds} >/dev/null 2>&1 & sleep 0.2") == "[exit status 0]"
    assert eventually(lambda: not running(seconds), 10)


def test_the_hosts_environment_stays_out(sh):
    assert "HOME=" in sh("env") and KEY not in sh("env")


def test_the_inventory_is_of_what_is_there(sh, sandbox):
    inventory = take_inventory(sandbox)
    assert sh(f"command -v {' '.join(inventory.programs)} | wc -l").startswith(
        f"{len(inventory.programs)}\n"
    )
    assert sh("python -c 'import numpy; print(numpy.__version__)'").startswith(
        inventory.libraries["numpy"]
    )


@pytest.mark.parametrize("name", ["page.html", "table.xlsx"])
def test_files_are_rendered_inside(kind_name, tmp_path, name):
    make = "import openpyxl; b = openpyxl.Workbook(); b.active['A1'] = '=6*7'; b.save('table.xlsx')"
    with sandbox_kind(kind_name, Resources(), []).open(
        SandboxFolders(tmp_path / "room")
    ) as sandbox:
        (sandbox.room.workspace / "page.html").write_text("<h1>42</h1>")
        sandbox.run(["python", "-c", make], timeout=60)
        _, picture = document_calls.view(sandbox, name, [])
    assert Image.open(io.BytesIO(picture)).convert("L").getextrema()[0] < 100


@pytest.mark.usefixtures("isolated")
class TestIsolation:
    def test_there_is_no_network(self, sh, servers):
        server = servers()
        with pytest.raises(urllib.error.HTTPError, match="404"):
            urllib.request.urlopen(server.url)
        port = server.url.rpartition(":")[2]
        assert "Connection refused" in sh(f"echo > /dev/tcp/127.0.0.1/{port}")

    def test_no_process_in_sight_has_the_hosts_environment(self, sh):
        everything = sh("cat /proc/[0-9]*/environ")
        assert "HOME=" in everything and KEY not in everything

    def test_the_hosts_files_are_out_of_sight(self, sh, tmp_path):
        assert sh(f"cat {tmp_path}/given.txt {__file__}").count("No such file") == 2

    def test_only_the_room_can_be_written(self, sh):
        paths = "input/given.txt input/new /new $(dirname $(which python))/new"
        assert sh(f"touch {paths}").count("Read-only file system") == 4

    def test_the_user_has_a_name_and_a_home(self, sh):
        assert sh("whoami; cd; pwd") == "sandbox\n/home/sandbox\n[exit status 0]"

    def test_a_command_can_neither_stop_the_server_nor_speak_for_it(self, sh):
        sh("for signal in INT TERM STOP KILL CHLD; do kill -$signal 1; done")
        assert "Permission denied" in sh("""echo '{"status": 0}' > /proc/1/fd/1""")

    def test_commands_have_no_privileges(self, sh):
        assert sh("grep CapEff /proc/self/status").split()[1] == "0" * 16
