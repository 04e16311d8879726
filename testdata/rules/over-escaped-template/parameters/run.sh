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
