# shellcheck shell=bash disable=SC2154 # the tables are generated, and come first
_flipforge() {
    local path=flipforge word words current=${COMP_WORDS[COMP_CWORD]}
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ " ${_flipforge_commands[$path]-}" == *" $word "* ]]; then path+=" $word"; fi
    done
    local flag="$path ${COMP_WORDS[COMP_CWORD - 1]}"
    if [[ $current == -* ]]; then
        words=${_flipforge_flags[$path]-}
    else
        words=${_flipforge_values[$flag]-${_flipforge_commands[$path]-}}
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
# Where there is no word to offer, the shell offers file names.
complete -o default -F _flipforge flipforge
