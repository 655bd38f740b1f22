# Sourced, not run, to save starting a second shell on every prompt.
. "$CLAUDE_PLUGIN_ROOT/scripts/python.sh"
find_python && exec "$python" -I -S -X utf8 "$CLAUDE_PLUGIN_ROOT/bridge/__main__.py" hook.gate ""

message="Leadline cannot run. $no_python"
case $(cat) in
  *'"UserPromptSubmit"'*)
    printf '{"systemMessage": "%s", "hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": "%s"}}' \
      "$message" "Leadline has no Python, so it converted no document. Do not report a document as empty." ;;
  *) printf '{"systemMessage": "%s"}' "$message" ;;
esac
