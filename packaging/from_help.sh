#!/usr/bin/env bash
# Makes the man page and the bash completion from the program's own --help:
#     from_help.sh FOLDER PROGRAM...
set -euo pipefail
shopt -s inherit_errexit
here=$(dirname "$0") out=$1 program=("${@:2}")

# Prints "@ COMMAND" and its help, then the same for each command that the help lists.
walk() {
    local help command
    help=$("${program[@]}" "$@" --help </dev/null)
    printf '@ %s\n%s\n' "$*" "$help"
    awk '/^[^ ]/ { on = /^Commands:/ } on && /^  [a-z]/ { print $1 }' <<<"$help" |
        while read -r command; do walk "$@" "$command"; done
}

all=$(walk)
{
    echo ".TH FLIPFORGE 1 \"\" \"$("${program[@]}" --version)\" \"User Commands\""
    cat "$here/man_head.roff"
    awk -f "$here/man.awk" <<<"$all"
    cat "$here/man_tail.roff"
} >"$out/flipforge.1"
gzip -9nf "$out/flipforge.1"
{
    awk -f "$here/completion.awk" <<<"$all"
    cat "$here/completion.sh"
} >"$out/flipforge.bash"
