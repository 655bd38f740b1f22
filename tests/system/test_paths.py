from bridge.system.paths import repository_root


def test_an_empty_git_folder_makes_no_repository(tmp_path):
    for folder in ".git", "sandboxed/.git", "worktree":
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / ".git/HEAD").write_text("ref: refs/heads/main\n")
    (tmp_path / "worktree/.git").write_text("gitdir: ../.git/worktrees/one\n")
    assert [repository_root(tmp_path / name) for name in ("sandboxed", "worktree")] == [tmp_path, tmp_path / "worktree"]
