# Turns the help of every command (from_help.sh) into sections of the man page.

function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text
}

function trimmed(text) {
    sub(/^ +/, "", text)
    return text
}

/^@ / {
    command = substr($0, 3)
    section = ""
    if (command != "") print ".SS \"flipforge " command "\""
    next
}
command == "" || $1 == "--help" { next }
/^Usage: / { print "\\fB" roff(substr($0, 8)) "\\fR"; next }
/^$/ { section = ""; gap = 1; next }
/^(Options|Commands|Examples?):$/ { section = $1; if (/^Example/) print ".PP\n" $0; gap = 0; next }
/^(More options|Reading files):$/ { section = "Options:"; print ".PP\n" $0; gap = 0; next }
section ~ /^(Options|Commands)/ && /^  [^ ]/ {
    # The flag and its argument, or the command; then what it does.
    if (!match($0, /^  --[^ ]+( [^ ]+)?/)) match($0, /^  [^ ]+/)
    print ".TP\n\\fB" roff(substr($0, 3, RLENGTH - 2)) "\\fR\n" roff(trimmed(substr($0, RLENGTH + 1)))
    next
}
gap { print ".PP"; gap = 0 }
section !~ /^(Options|Commands)/ && /^ / { print ".RS 2\n" roff(trimmed($0)) "\n.RE"; next }
{ print roff(trimmed($0)) }
