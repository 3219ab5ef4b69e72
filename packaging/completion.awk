# Turns the help of every command (from_help.sh) into the tables that completion.sh reads.

BEGIN {
    print "# Bash completion for flipforge, generated from its --help."
    print "declare -gA _flipforge_commands=() _flipforge_flags=() _flipforge_values=()"
    print "_flipforge_flags['flipforge']='--help --version '"
}

function add(table, key, word) {
    print "_flipforge_" table "['" key "']+='" word " '"
}

/^@ / { path = "flipforge" (NF > 1 ? " " substr($0, 3) : "") }
/^[^ ]/ { section = $1 }
section == "Commands:" && /^  [a-z]/ { add("commands", path, $1) }
section ~ /^(Options:|More|Reading)$/ && /^  --/ {
    add("flags", path, $1)
    # The value is one of some words if it is written as "a|b|c", or described as "a, b or c".
    described = $0
    sub(/^  [^ ]+ [^ ]+ +/, "", described)
    gsub(/ \([^)]*\)/, "", described)
    choices = $2 ~ /^[a-z]+(\|[a-z]+)+$/ ? $2 : ""
    if (described ~ /^([a-z-]+, )*[a-z-]+ or [a-z-]+$/) choices = described
    if (gsub(/\||, | or /, " ", choices)) add("values", path " " $1, choices)
}
