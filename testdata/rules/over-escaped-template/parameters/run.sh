#!/bin/sh
have() { command -v "$$1"; } # want `1 keeps both`
run "$$@" # want `keeps both`
awk '{ print $$1 }'
echo $$ > /tmp/pid$$1
cat <<END
name='$$USER' # want `(?s)USER keeps both.*heredoc is to hold both`
kept=\$$USER
END
cat <<'END'
name=$$USER
END
first="$(awk '{ print $$1 }' "$(dirname "$0")/it's")"
name="$(jq -r '.a + "$$NAME"' f) isn't $$USER's" # want `USER keeps both`
case "$1" in a) echo "$$HOME" '$$PATH' ;; esac # want `HOME keeps both`
