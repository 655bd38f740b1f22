# Sourced by the launchers. find_python sets $python to a real interpreter, 3.9 or later.
# It notes the answer in the cache folder, because python3 is often a shim that takes ten times as long to start.
no_python="Python 3.9 or later was not found on PATH. Install it from python.org or with your package manager."

find_python() {
  if [ -n "${LEADLINE_HOME:-}" ]; then
    case $LEADLINE_HOME in "~/"*) cache=$HOME/${LEADLINE_HOME#"~/"}/cache ;; *) cache=$LEADLINE_HOME/cache ;; esac
  elif [ -n "${LOCALAPPDATA:-}" ] && [ -n "${MSYSTEM:-}" ]; then cache=$LOCALAPPDATA/leadline/Cache
  elif [ -n "${XDG_CACHE_HOME:-}" ] && [ -z "${XDG_CACHE_HOME##/*}" ]; then cache=$XDG_CACHE_HOME/leadline
  elif [ -d /System/Library ]; then cache=${HOME:-}/Library/Caches/leadline
  else cache=${HOME:-}/.cache/leadline
  fi
  [ -r "$cache/python-path" ] && IFS= read -r python <"$cache/python-path" && [ -f "$python" ] && [ -x "$python" ] && return
  for name in python3 python py python3.14 python3.13 python3.12 python3.11 python3.10 python3.9; do
    # On a Mac without the developer tools, /usr/bin/python3 is a stub that opens a dialog.
    [ "$(command -v "$name")" = /usr/bin/python3 ] && command -v xcode-select >/dev/null &&
      ! xcode-select -p >/dev/null 2>&1 && continue
    # From /, so that a version manager does not answer for the current project.
    python=$(cd / && "$name" -I -S -X utf8 -c 'import os, sys
sys.version_info >= (3, 9) and sys.stdout.write(os.path.realpath(sys.executable))' 2>/dev/null </dev/null)
    [ -n "$python" ] || continue
    (umask 077 && mkdir -p "$cache" && printf '%s\n' "$python" >"$cache/python-path") 2>/dev/null
    return 0
  done
  return 1
}
