"""Finding one's way into the program."""
import unittest

from harness import ProgramTest


class Help(ProgramTest):
    def test_help_with_a_command_is_that_commands_help(self):
        text = self.run_program("help", "learn").stdout
        self.assertIn("--minutes", text)
        self.assertEqual(text, self.run_program("learn", "--help").stdout)

    def test_an_unknown_command_is_named(self):
        self.refused("unknown command 'lern'", "lern", status=2)
        self.refused("unknown command 'lern'", "help", "lern", status=2)


if __name__ == "__main__":
    unittest.main()
