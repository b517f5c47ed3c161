"""The command as a process: pipes, signals, links and full disks."""

import os
import select
import signal
import subprocess
import sys
import threading
from pathlib import Path
from subprocess import PIPE

import pytest
import toy

import beamparse

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes and signals")
SENTENCE = toy.rows("We", "queued", ".")
PATIENCE = 60


def started(*arguments):
    return subprocess.Popen(["beamparse", *arguments], stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0)


@pytest.mark.parametrize(
    ("arguments", "sent"),
    [
        ("parse", SENTENCE),
        ("parse --input text", "We queued.\n\n"),
        ("parse --input lines", "We queued\n"),
        ("parse", "We queued.\n\n"),
        ("parse --input sentences", "We queued\n"),
        ("parse --input records --output jsonl", '{"text": "We queued."}\n'),
        ("split", "We queued.\n\n"),
        ("chunk", "We\nqueued\n\n"),
    ],
)
def test_a_result_comes_without_more_input_and_ctrl_c_is_quiet(arguments, sent):
    with started(*arguments.split()) as process:
        for _ in range(2):
            process.stdin.write(sent.encode())
            assert select.select([process.stdout], [], [], PATIENCE)[0]
            assert b"queued" in process.stdout.read(9999)
        process.send_signal(signal.SIGINT)
        assert (process.wait(PATIENCE), process.stderr.read()) == (130, b"")


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_kill_leaves_the_old_output(tmp_path, stop):
    (tmp_path / "out").write_text("old")
    with started("parse", "-o", tmp_path / "out") as process:
        # More than a pipe holds, so the command is well under way when the write returns.
        os.write(process.stdin.fileno(), SENTENCE.encode() * 20_000)
        process.send_signal(getattr(signal, stop))
        assert process.wait(PATIENCE) != 0
    assert (tmp_path / "out").read_text() == "old"
    assert stop == "SIGKILL" or os.listdir(tmp_path) == ["out"]


def test_head_ends_quietly(tmp_path):
    (tmp_path / "in").write_text(SENTENCE * 20_000)
    done = subprocess.run("beamparse parse in | head -1", shell=True, cwd=tmp_path, capture_output=True)
    assert (done.stdout[:4], done.stderr) == (b"1\tWe", b"")


def test_a_full_disk_leaves_the_old_output(tmp_path):
    (tmp_path / "in").write_text(SENTENCE * 2000)
    (tmp_path / "out").write_text("old")
    done = subprocess.run("ulimit -f 8; beamparse parse in -o out", shell=True, cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"beamparse: out: File too large\n")
    assert (tmp_path / "out").read_text() == "old"
    assert sorted(os.listdir(tmp_path)) == ["in", "out"]


@pytest.mark.parametrize("command", ["parse in", "chunk in", "show in", "train parser --train in"])
def test_an_input_is_never_the_output(cli, command):
    Path("in").write_text(toy.tree(0))
    os.link("in", "hard")
    os.symlink("in", "soft")
    for name in ("in", "./in", "hard", "soft"):
        assert "is also an input" in cli(f"{command} -o {name}").err
    assert Path("in").read_text() == toy.tree(0)


def test_standard_input_and_the_model_are_inputs_too(tmp_path, toy_model):
    (tmp_path / "in").write_text(SENTENCE)
    toy_model.save(tmp_path / "model")
    for command in ("parse -o in < in", "parse in >> in", "parse in -m model -o model"):
        assert (
            b"is also an input"
            in subprocess.run(f"beamparse {command}", shell=True, cwd=tmp_path, capture_output=True).stderr
        )


def test_devices_pipes_and_links_are_written_through(cli):
    expected = cli("parse in", {"in": SENTENCE, "real": "old"}).out
    assert cli("parse in -o /dev/stdout").out == expected
    os.mkfifo("pipe")
    received = []
    reader = threading.Thread(target=lambda: received.append(Path("pipe").read_text()))
    reader.start()
    cli("parse in -o pipe")
    reader.join()
    os.chmod("real", 0o600)
    os.symlink("real", "link")
    cli("parse in -o link")
    assert received == [expected] == [Path("real").read_text()]
    assert Path("link").is_symlink()
    assert Path("real").stat().st_mode & 0o777 == 0o600


def test_an_open_file_is_appended_to_and_a_closed_one_is_an_error(tmp_path):
    (tmp_path / "log").write_text("old\n")
    for command, status in (("-o /dev/fd/3 3>>log", 0), ("-o out >&-", 0), (">&-", 1)):
        done = subprocess.run(
            f"beamparse parse {command}", shell=True, cwd=tmp_path, input=SENTENCE, text=True, stderr=PIPE
        )
        assert (done.returncode, "Traceback" in done.stderr) == (status, False)
    assert (tmp_path / "log").read_text() == "old\n" + (tmp_path / "out").read_text()


def test_threads_give_the_same_bytes(cli):
    one = cli("parse in --threads 1 --retag", {"in": toy.treebank(1500)})
    assert one.out.count("# sent_id") == 1500
    assert cli("parse in --threads 8 --retag") == one


def test_a_long_job_shows_progress_on_a_terminal(tmp_path):
    termios = pytest.importorskip("termios")
    (tmp_path / "in").write_text(SENTENCE * 100)
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    program = "from beamparse.cli import inputs, main; inputs.PROGRESS_DELAY_SECONDS = 0; main.main()"
    subprocess.run(
        [sys.executable, "-c", program, "parse", "in", "-o", "out"], cwd=tmp_path, stderr=terminal, check=True
    )
    assert select.select([screen], [], [], PATIENCE)[0]
    assert b"%|" in os.read(screen, 9999)


def test_exit_statuses(cli):
    assert cli("--version")[:2] == (0, f"beamparse {beamparse.__version__}\n")
    assert cli("parse --beam 5000").status == 2
    assert cli("parse missing") == (1, "", "beamparse: missing: No such file or directory\n")
    assert "no folder" in cli("train parser --train in -o nowhere/model", {"in": toy.tree(0)}).err
    assert cli("parse in", {"in": ""}) == (0, "", "")
    assert "CC BY-SA" in cli("info en").out
