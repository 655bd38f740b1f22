@echo off
rem Runs Leadline from a checkout or an installed plugin, with nothing installed first.
setlocal
call "%~dp0python.cmd"
if errorlevel 1 exit /b 1
"%LEADLINE_PYTHON%" -I -S -X utf8 "%~dp0..\bridge\__main__.py" cli.main "" %*
exit /b %errorlevel%
