"""The scripts install only what is missing. Stand-ins replace the system's package tools."""
import shutil
import subprocess
import unittest

from harness import ROOT, ProgramTest


class Need(ProgramTest):
    def need(self, *packages, user=0, sudo=True, apt_status=0):
        """Only the package `present` is installed. Returns the outcome and the calls made."""
        tools = {"dpkg-query": '[ "$3" = present ] && echo installed', "id": f"echo {user}",
                 "apt-get": f'echo "apt-get $*" >>calls; echo no such thing; exit {apt_status}'}
        if sudo:
            tools["sudo"] = 'echo sudo >>calls; exec "$@"'
        for name, text in tools.items():
            (self.dir / name).write_text(f"#!/bin/sh\n{text}\n")
            (self.dir / name).chmod(0o755)
        for name in "dirname", "readlink", "grep", "env":
            (self.dir / name).symlink_to(shutil.which(name))
        (self.dir / "calls").touch()
        done = subprocess.run(
            [shutil.which("bash"), "-c", 'set -euo pipefail; source "$0"; need "$@"',
             ROOT / "scripts/common.sh", *packages],
            cwd=self.dir, env={"PATH": str(self.dir)}, capture_output=True, text=True)
        self.assertEqual(done.stdout, "")
        return done, (self.dir / "calls").read_text().splitlines()

    def test_with_nothing_missing_apt_is_not_called(self):
        done, calls = self.need("present", user=1000)
        self.assertEqual((done.returncode, calls), (0, []))

    def test_root_installs_only_what_is_missing(self):
        done, (update, install) = self.need("present", "absent")
        self.assertEqual(done.returncode, 0)
        self.assertRegex(update, "^apt-get .* update$")
        self.assertRegex(install, " install .*--no-install-recommends absent$")

    def test_a_user_goes_through_sudo(self):
        _, calls = self.need("absent", user=1000)
        self.assertEqual([call.split()[0] for call in calls], ["sudo", "apt-get"] * 2)

    def test_without_sudo_the_command_for_root_is_given(self):
        done, calls = self.need("absent", user=1000, sudo=False)
        self.assertEqual((done.returncode, calls), (1, []))
        self.assertIn("apt-get install absent", done.stderr)

    def test_a_failed_install_stops_and_shows_why(self):
        done, _ = self.need("absent", apt_status=100)
        self.assertEqual(done.returncode, 1)
        self.assertEqual(done.stderr.count("no such thing"), 2)


if __name__ == "__main__":
    unittest.main()
