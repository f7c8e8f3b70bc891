import shlex

import pytest

from proofs_check.cli import main


@pytest.fixture
def command(capsys):
    """Runs the command line in this process, and gives its exit status, output and errors."""

    def command(line, *paths):
        try:
            status = main([*shlex.split(line), *map(str, paths)])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return command
