@echo off
rem Called by the launchers. Sets LEADLINE_PYTHON to a Python on PATH, 3.9 or later, never one in the current folder.
call :try python.exe
if errorlevel 1 call :try py.exe
if errorlevel 1 call :try python3.exe
if not errorlevel 1 exit /b 0
echo leadline: Python 3.9 or later was not found on PATH. Install it from python.org or with winget. 1>&2
exit /b 1

:try
for %%n in (%1) do set "LEADLINE_PYTHON=%%~$PATH:n"
if not exist "%LEADLINE_PYTHON%" exit /b 1
"%LEADLINE_PYTHON%" -I -S -c "import sys; sys.exit(sys.hexversion // 0x3090000 == 0)" <nul >nul 2>nul
exit /b %errorlevel%
