#!/bin/sh
# Lays out each repository of repos.tsv, at its pinned commit, as DEST/OWNER+NAME.
set -eu
dest=${1:?usage: download.sh DEST}

tail -n +2 "$(dirname "$0")/repos.tsv" | while read -r repo commit; do
  dir=$dest/$(echo "$repo" | tr / +)
  [ -d "$dir" ] && continue
  git init --quiet "$dir.part"
  git -C "$dir.part" fetch --quiet --depth 1 "https://github.com/$repo" "$commit"
  git -C "$dir.part" checkout --quiet FETCH_HEAD
  rm -rf "$dir.part/.git"
  mv "$dir.part" "$dir"
done
