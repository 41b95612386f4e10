#!/bin/sh
# minirt under the name `node`. The command's own first line starts the first `node` on PATH, so a link of that name
# to it would start itself for ever. This takes the Node that comes after it on PATH.
set -f
IFS=:
command=$(dirname "$(realpath "$0")")/../cli.cjs
host=
for folder in $PATH; do
  found=${folder:-.}/node
  if [ "$found" -ef "$0" ]; then
    host=
  elif [ -z "$host" ] && [ -f "$found" ] && [ -x "$found" ] && ! [ "$found" -ef "$command" ]; then
    host=$found
  fi
done
if [ -z "$host" ]; then
  echo "minirt: there is no Node on PATH after $0, and minirt needs one to run on" >&2
  exit 127
fi
# These arguments come from the command's first line, which wants the real one.
[ "$1 $2" = 'HOST_FLAGS' ] && exec "$host" "$@"
exec "$host" HOST_FLAGS "$command" "$@"
