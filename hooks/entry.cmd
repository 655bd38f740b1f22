:; . "$CLAUDE_PLUGIN_ROOT/hooks/entry.sh"; exit 0 # sh stops here, and cmd takes this line for a label
@setlocal
@call "%~dp0..\scripts\python.cmd"
@if errorlevel 1 exit /b 1
@"%LEADLINE_PYTHON%" -I -S -X utf8 "%~dp0..\bridge\__main__.py" hook.gate ""
@exit /b 0
