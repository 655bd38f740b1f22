@echo off
rem Called by the launchers. Sets LEADLINE_PYTHON to a Python on PATH, 3.9 or later, never one in the current folder.
for %%n in (python.exe py.exe python3.exe) do if not "%%~$PATH:n"=="" (
  set "LEADLINE_PYTHON=%%~$PATH:n"
  "%%~$PATH:n" -I -S -c "import sys; sys.exit(sys.hexversion // 0x3090000 == 0)" <nul >nul 2>nul
  if not errorlevel 1 exit /b 0
)
echo leadline: Python 3.9 or later was not found on PATH. Install it from python.org or with winget. 1>&2
exit /b 1
