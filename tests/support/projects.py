"""Folders, repositories and ZIPs, as people have them."""

import io
import os
import subprocess
import warnings
from zipfile import ZIP_DEFLATED, ZipFile

# In halves, so that no scanner takes this file for a leak.
GITHUB_TOKEN = "ghp" + "_" + "Zx81Qw7Lm2Vb9Nc4Rt6Yp3Kd5Hs0Fg8Ja1Ue"
OTHER_TOKEN = "ghp" + "_" + "Bq47Tn1Xs9Wd3Mf6Lp0Vc8Hy2Kr5Gz7Ae4Ju"

_AUTHOR = ("-c", "user.name=Test", "-c", "user.email=test@example.com")


def write(folder, files):
    """`files` has the text or bytes by its path. None deletes one."""
    for path, content in files.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            file.unlink()
        else:
            file.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def git(folder, *arguments):
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", "-C", folder, *_AUTHOR, *arguments]
    return subprocess.run(command, env=environment, check=True, capture_output=True).stdout.decode()


def commit(folder, files):
    """Commits all that is in the folder, ignored or not."""
    git(write(folder, files), "add", "--all", "--force")
    git(folder, "commit", "--message", "A change")
    return folder


def repository(folder, files):
    """With `files` on `main`, and the branch `work` checked out."""
    git(write(folder, files), "init", "--initial-branch", "main")
    git(commit(folder, {}), "switch", "--create", "work")
    return folder


def zipped(files, compression=ZIP_DEFLATED):
    """`files` is a mapping, or pairs. A name may be a `ZipInfo`."""
    packed = io.BytesIO()
    with ZipFile(packed, "w", compression) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, content)
    return packed.getvalue()
