#!/bin/sh
# Lays out each repository of repos.tsv, at its pinned commit, as DEST/OWNER+NAME.
# It names each one that it cannot get, goes on, and then exits 1.
set -eu
dest=${1:?usage: download.sh DEST}
export GIT_TERMINAL_PROMPT=0 # a repository that is gone asks for a password

get() {
  git init --quiet "$3.part" &&
    git -C "$3.part" fetch --quiet --depth 1 "https://github.com/$1" "$2" </dev/null &&
    git -C "$3.part" checkout --quiet FETCH_HEAD &&
    rm -rf "$3.part/.git" &&
    mv "$3.part" "$3"
}

status=0
while read -r repo commit; do
  dir=$dest/$(echo "$repo" | tr / +)
  if [ "$repo" != repo ] && [ ! -d "$dir" ] && ! get "$repo" "$commit" "$dir"; then
    echo "could not get $repo at $commit" >&2
    rm -rf "$dir.part"
    status=1
  fi
done <"$(dirname "$0")/repos.tsv"
exit "$status"
