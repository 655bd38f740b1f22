# Codex waits for this hook after every model request, so Python starts only after one that failed.
IFS= read -r event
case $event in
  *'"status":"failed"'*) printf '%s' "$event" | sh "$PLUGIN_ROOT/hooks/entry.sh" ;;
esac
