"""What has changed in a folder since its work left a branch, tag or commit.

Git names the files that may have changed, and gives their old text. Their new text is the
snapshot's, so an edit meanwhile cannot part the diff from it.
"""

import hashlib
import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from roundtable.projects.exclusions import composed, is_clutter, shown
from roundtable.projects.filtering import Filter, masked_file, text_of
from roundtable.projects.git import Git, fields
from roundtable.projects.hunks import compare
from roundtable.projects.ignoring import Scope, rules_of
from roundtable.projects.limits import MAX_FILE_BYTES, DiffRefused
from roundtable.projects.reading import Changes, Reading

_LINK = "120000"
_BLOBS_AT_ONCE_BYTES = 20 * MAX_FILE_BYTES


@dataclass(frozen=True)
class _Candidate:
    """Git's index shows that it has changed, or only that it has been touched."""

    old_mode: str = ""
    old_id: str = ""
    is_deleted: bool = False
    is_still_a_link: bool = False

    @property
    def was_a_file(self) -> bool:
        return self.old_mode.startswith("100")


def merge_base(git: Git, revision: str) -> str:
    is_shallow = git.run("rev-parse", "--is-shallow-repository") == b"true\n"
    # In two steps, because `:/fix^{commit}` would search the messages for all of that.
    named = not revision.startswith(("-", "^")) and _object(git, revision)
    if not (named and (commit := _object(git, f"{named}^{{commit}}"))):
        if ".." in revision:
            remedy = "Name only the base, such as main, and not a range."
        elif is_shallow:
            remedy = "Fetch it, or deepen this shallow clone with `git fetch --unshallow`."
        else:
            remedy = "Name one, such as main, origin/main or HEAD, and fetch it first if need be."
        raise DiffRefused(
            f"Git knows no branch, tag or commit “{shown(revision)}” in this project. {remedy}"
        )
    if not (_object(git, "HEAD") and (base := git.ask("merge-base", commit, "HEAD"))):
        raise DiffRefused(
            f"The project has no commit in common with “{shown(revision)}”. "
            "In a shallow clone, run `git fetch --unshallow` first."
        )
    return base.decode().strip()


def _object(git: Git, name: str) -> str | None:
    # Git ends with 128, and not 1, for some names that it cannot resolve, such as `@{upstream}`.
    found = git.run("rev-parse", "--verify", "--quiet", name, allowed=(0, 1, 128)).decode().strip()
    return found if found.isalnum() else None


def changes_since(revision: str, commit: str, folder: Path, git: Git, project: Filter) -> Changes:
    files, candidates = project.reading.files, _candidates(git, commit, project.reading)
    earlier = _earlier_scopes(git, candidates, project)
    readable = {
        path: each
        for path, each in candidates.items()
        if (path in files or (each.is_deleted and project.allows(path)))
        and not each.is_still_a_link
    }
    new = {path: files[path].text for path in readable if path in files}
    old, unchanged = {}, set()
    for path, data in _blobs(
        git, {p: each.old_id for p, each in readable.items() if each.was_a_file}
    ):
        project.count(len(data))
        if (text := text_of(data)) is None:
            continue
        file, keys = masked_file(text)
        if file.text == new.get(path):
            del new[path]
            # If it had keys, one of them may be all that has changed.
            if not keys:
                unchanged.add(path)
        elif project.allows(path, earlier):
            old[path] = file.text
    unseen = candidates.keys() - old.keys() - new.keys() - unchanged
    ours = tuple(path for path, why in project.reading.left_out.items() if why == "data_folder")
    left_out = sum(
        _differs(folder / path, candidates[path])
        for path in unseen
        if not (path.startswith(ours) or is_clutter(path.rpartition("/")[2]))
    )
    return Changes(revision, compare(old, new), left_out)


def _earlier_scopes(
    git: Git, candidates: dict[str, _Candidate], project: Filter
) -> dict[str, Scope]:
    """The base's .gitignore files that have changed or gone since, by folder."""
    ids = {
        path.removesuffix(".gitignore"): each.old_id
        for path, each in candidates.items()
        if each.was_a_file and path.rpartition("/")[2] == ".gitignore"
    }
    return {prefix: project.scope(prefix, rules_of(data)) for prefix, data in _blobs(git, ids)}


def _candidates(git: Git, commit: str, reading: Reading) -> dict[str, _Candidate]:
    git.disable_filters()
    # To look into a submodule, git would run itself there, with that one's filters.
    options = "--raw", "-z", "--no-renames", "--relative", "--ignore-submodules=dirty"
    listed = fields(git.run("diff-index", *options, commit, "--"))
    untracked = _untracked(git, reading)
    candidates = dict.fromkeys(untracked, _Candidate())
    for details, path in zip(listed[::2], listed[1::2], strict=True):
        old_mode, new_mode, old_id, _, status = details.removeprefix(":").split(" ")
        is_deleted = status == "D" and composed(path) not in untracked
        is_still_a_link = old_mode == new_mode == _LINK
        candidates[composed(path)] = _Candidate(old_mode, old_id, is_deleted, is_still_a_link)
    return candidates


def _untracked(git: Git, reading: Reading) -> set[str]:
    paths = {*map(composed, fields(git.run("ls-files", "-z", "--others", "--exclude-standard")))}
    # Git lists a folder that has its own .git, and not the files in it.
    folders = tuple(path for path in paths if path.endswith("/"))
    hidden = [p for p, why in reading.left_out.items() if why not in ("ignored", "version_control")]
    inside = {path for path in (*reading.files, *hidden) if path.startswith(folders)}
    return paths.difference(folders) | inside


def _blobs(git: Git, ids: dict[str, str]) -> Iterator[tuple[str, bytes]]:
    """Each path with the bytes of its object in git. One over `MAX_FILE_BYTES` is skipped."""
    headers = git.run("cat-file", "--batch-check", given=_lines(ids.values())).splitlines()
    batches: list[dict[str, int]] = [{}]
    batch_bytes = 0
    for path, header in zip(ids, headers, strict=True):
        if header.endswith(b" missing"):
            raise DiffRefused(
                "This partial clone lacks the old text of a changed file. "
                "Run `git diff` against the same revision once, which fetches it."
            )
        if (size := int(header.split()[2])) <= MAX_FILE_BYTES:
            if (batch_bytes := batch_bytes + size) > _BLOBS_AT_ONCE_BYTES:
                batches.append({})
                batch_bytes = size
            batches[-1][path] = size
    for batch in batches:
        output = io.BytesIO(
            git.run("cat-file", "--batch", given=_lines(map(ids.__getitem__, batch)))
        )
        for path, size in batch.items():
            output.readline()
            yield path, output.read(size + 1)[:-1]


def _lines(ids: Iterable[str]) -> bytes:
    return "".join(f"{each}\n" for each in ids).encode()


def _differs(path: Path, candidate: _Candidate) -> bool:
    """Whether a file that is left out has really changed, by hashing it as git does.

    Git also lists files that were only touched, which after a copy of the folder is all of them.
    """
    digest = hashlib.new("sha1" if len(candidate.old_id) == 40 else "sha256")
    try:
        if path.is_symlink():
            target = os.fsencode(path.readlink())
            digest.update(b"blob %d\0%s" % (len(target), target))
        elif candidate.was_a_file and path.is_file():
            digest.update(b"blob %d\0" % path.stat().st_size)
            with path.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
    except OSError:
        return True
    return digest.hexdigest() != candidate.old_id
