"""`learn` and `selfplay` under mpirun, with local ranks."""
import contextlib
import os
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path
from unittest import mock

from harness import MPIRUN, PROGRAM, ROOT, needs_mpi
from learning import TINY, LearnTest, shaped_plans


def children(pid):
    tasks = Path(f"/proc/{pid}/task").iterdir()
    return [int(child) for task in tasks for child in (task / "children").read_text().split()]


def ranks_beside(holder):
    """The processes of our program in the network namespace of another."""
    network, found = os.readlink(f"/proc/{holder}/ns/net"), []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if os.readlink(process / "ns/net") == network and (process / "exe").samefile(PROGRAM):
                found.append(int(process.name))
    return found


@needs_mpi
class Ranks(LearnTest):
    def setUp(self):
        super().setUp()
        leaks = mock.patch.dict(os.environ, ASAN_OPTIONS="detect_leaks=0")  # Open MPI's own
        leaks.start()
        self.addCleanup(leaks.stop)

    def spread(self, ranks, *args, command="learn"):
        return subprocess.run([*MPIRUN, "-n", str(ranks), PROGRAM, command, *map(str, args)],
                              cwd=self.dir, capture_output=True, text=True,
                              stdin=subprocess.DEVNULL, timeout=300)

    def test_ranks_give_the_weights_of_one_process(self):
        for ranks, model in (2, "patterns"), (3, "network"):
            args = ("--rounds", 3, "--model", model, "--games", 151)
            self.learn(f"{model}1", *args)
            done = self.spread(ranks, model, *TINY, *args, "--json")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual(len(done.stdout.splitlines()), 1)
            self.assertEqual(self.hashes(model), self.hashes(f"{model}1"))
            self.assertGreaterEqual(self.rounds(model)[-1]["check_pairs"], 32)

    def test_selfplay_on_ranks_writes_the_shards_of_one_process(self):
        (self.dir / "openings.txt").write_text("f5d6c3\nf5f6e6\n")
        args = ("--games", 1500, "--shard-games", 700, "--depth", 1, "--exact", 4,
                "--weights", ROOT / "tests/stored/0.2.0/network.h5", "--openings", "openings.txt")
        self.json("selfplay", "--out", "alone", *args)
        done = self.spread(2, "--out", "ranks", *args, command="selfplay")
        self.assertEqual((done.returncode, len(done.stdout.splitlines())), (0, 1), done.stderr)
        self.assertEqual(*({path.name: path.read_bytes() for path in (self.dir / name).iterdir()}
                           for name in ("alone", "ranks")))

    def test_a_killed_rank_ends_the_job_and_loses_nothing(self):
        args = (*TINY, "--rounds", 30, "--disk", "24M")
        job = self.start("run", *args, launcher=(*MPIRUN, "-n", "3"))
        self.wait_for_round(job, "run", 2)
        (victim,) = [pid for pid in children(job.pid)
                     if b"OMPI_COMM_WORLD_RANK=2\0" in Path(f"/proc/{pid}/environ").read_bytes()]
        os.kill(victim, signal.SIGKILL)
        job.stderr.read()
        self.assertNotEqual(job.wait(), 0)
        finished = self.rounds("run")
        self.assertEqual(self.spread(2, "run", *args).returncode, 0)
        self.json("learn", "unbroken", *args)
        self.assertEqual(self.rounds("run")[:len(finished)], finished)
        self.assertEqual(self.hashes("run"), self.hashes("unbroken"))

    def test_ranks_share_replicas_and_openings(self):
        (self.dir / "wide.ini").write_text(shaped_plans(4))
        (self.dir / "openings.txt").write_text("f5d6c3\nf5f6e6\n")
        args = ("--config", "wide.ini", "--openings", "openings.txt")
        self.json("learn", "alone", *args)
        done = self.spread(3, "run", *args)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(self.hashes("run"), self.hashes("alone"))

    def test_the_budget_cuts_short_the_searches_of_all_ranks(self):
        done = self.spread(2, "run", *TINY, "--depth", 20, "--minutes", 0.001)
        self.assertIn("no game ended within the budget", done.stderr)

    def hold_namespace(self, *command):
        """Runs `command`, which makes namespaces, and keeps them until the test ends."""
        holder = subprocess.Popen([*command, "sh", "-c", "echo ready; exec cat"], text=True,
                                  stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                  stderr=subprocess.DEVNULL)
        self.enterContext(holder)
        if not holder.stdout.readline():
            self.skipTest("network namespaces cannot be made here")
        return holder.pid

    def make_network(self):
        """A bridge and two hosts, cut off from all else. Returns mpirun, and the hosts' holders."""
        if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
            self.skipTest("needs unshare, nsenter and ip")
        hub = self.hold_namespace("unshare", "--map-root-user", "--net")
        inside = ("nsenter", f"--target={hub}", "--user", "--net", "--preserve-credentials")
        hosts = {f"10.0.0.{number}": self.hold_namespace(*inside, "unshare", "--net", "--uts")
                 for number in (2, 3)}
        script = ["ip link set lo up", "ip link add hub up type bridge",
                  "ip address add 10.0.0.1/24 dev hub"]
        login = ["#!/bin/sh", "host=$1; shift"]
        for address, holder in hosts.items():
            there = f"nsenter --target={holder} --net --uts"
            script += [f"ip link add to{holder} up master hub type veth peer eth0 netns {holder}",
                       f"{there} hostname host{holder}", f"{there} ip link set lo up",
                       f"{there} ip address add {address}/24 dev eth0",
                       f"{there} ip link set eth0 up"]
            login.append(f'[ "$host" = {address} ] && exec {there} sh -c "$*"')
        made = subprocess.run([*inside, "sh", "-ec", "\n".join(script)], capture_output=True)
        if made.returncode:
            self.skipTest(f"virtual links cannot be made here: {made.stderr.decode()}")
        agent = self.dir / "login"
        agent.write_text("\n".join(login) + "\n")
        agent.chmod(0o755)
        return (*inside, "mpirun", "--allow-run-as-root", "--bind-to", "none", "--host",
                ",".join(hosts), "--mca", "plm_rsh_agent", str(agent), "--mca", "rtc", "^hwloc",
                "--mca", "pml", "ob1", "--mca", "btl", "self,tcp", "-n", "2"), list(hosts.values())

    def test_hosts_that_talk_over_tcp_give_the_weights_of_one_process(self):
        launcher, holders = self.make_network()
        (self.dir / "wide.ini").write_text(shaped_plans(30))
        args = ("--config", "wide.ini", "--threads", 1)
        job = self.start("run", *args, launcher=launcher)
        self.wait_for_round(job, "run", 2)
        (victim,) = ranks_beside(holders[1])
        os.kill(victim, signal.SIGKILL)
        job.stderr.read()
        self.assertNotEqual(job.wait(), 0)
        while ranks_beside(holders[0]):
            time.sleep(0.01)
        job = self.start("run", *args, launcher=launcher)
        said = job.stderr.read()
        self.assertEqual(job.wait(), 0, said)
        self.assertIn("resuming", said)
        self.json("learn", "alone", *args)
        self.assertEqual(self.hashes("run"), self.hashes("alone"))

    def test_an_error_on_the_first_rank_ends_the_others(self):
        done = self.spread(2, "run", "--init", "absent.h5")
        self.assertEqual(done.returncode, 1)
        self.assertIn("absent.h5", done.stderr)


if __name__ == "__main__":
    unittest.main()
