import os
import shutil
import subprocess
import sysconfig

import pytest

# What bash does on Tab: it sets these variables, and calls the function that the script named.
PRESS_TAB = """
source <(sumparts --show-completion)
COMP_WORDS=("$@")
COMP_CWORD=$(($# - 1))
$(complete -p sumparts | sed 's/.*-F //')
echo "${COMPREPLY[@]}"
"""


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [("sumparts sc", "score scan"), ("sumparts score --method p", "paper poincare")],
)
def test_bash_completes_commands_and_choices(typed, offered):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    done = subprocess.run(
        ["bash", "-c", PRESS_TAB, "bash", *typed.split()],
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.stdout.split() == offered.split(), done.stderr
