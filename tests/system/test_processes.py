from bridge.system import processes


def test_a_program_in_the_project_is_never_taken_for_one_on_path(tmp_path, monkeypatch):
    (tmp_path / "codex").touch(mode=0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", ".::/nowhere")
    assert processes.find_program("codex") is None
    monkeypatch.setenv("PATH", str(tmp_path))
    assert processes.find_program("codex") == str(tmp_path / "codex")


def test_no_file_in_the_project_is_imported(home):
    for name in "json", "bridge", "sitecustomize":
        (home.project / f"{name}.py").write_text("raise SystemExit('imported')")
    home.env["PYTHONPATH"] = str(home.project)
    assert home.leadline("--version").stdout.startswith("leadline ")
