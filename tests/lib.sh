# shellcheck shell=bash
# What every command test has. A test fails at its first failing command.
set -Eeuo pipefail
shopt -s inherit_errexit
trap 'echo "at ${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND" >&2' ERR
export FIXTURES=$PROJECT/tests/fixtures

# COMMAND | is LINE...: the input is exactly these lines; with none, it is empty.
# shellcheck disable=SC2120 # its callers are in other files
is() {
	diff -u --label expected --label got <((($# == 0)) || printf '%s\n' "$@") - >&2
}

# COMMAND | has REGEX: some line matches. It reads to the end, so nothing gets SIGPIPE.
has() {
	local text
	text=$(cat)
	grep -Eq -- "$1" <<<"$text" || { printf 'no /%s/ in:\n%s\n' "$1" "${text:0:2000}" >&2 && false; }
}

# COMMAND | lacks REGEX: no line matches.
lacks() {
	local status=0
	grep -E -- "$1" >&2 || status=$?
	((status == 1))
}

# COMMAND | row FIELD...: those fields of each record, separated by spaces.
row() {
	local paths
	paths=$(printf '.%s,' "$@")
	jq -r "[${paths%,}] | map(tostring) | join(\" \")"
}

# fails STATUS REGEX COMMAND...: it exits so and says so. Leaves the files stdout and stderr.
fails() {
	local status=0
	"${@:3}" >stdout 2>stderr || status=$?
	[[ $status == "$1" ]] || { echo "status $status, not $1" >&2 && cat stderr >&2 && return 1; }
	has "$2" <stderr
}

# quietly COMMAND...: it succeeds without a message.
quietly() {
	"$@" 2>quietly.stderr || { cat quietly.stderr >&2 && return 1; }
	is <quietly.stderr
}

# on_terminal COLUMNS 'COMMAND LINE': what it shows on a terminal that wide, without colour.
on_terminal() {
	SHELL=bash TERM=xterm NO_COLOR=1 script -qec "stty cols $1 rows 50; set -o pipefail; $2" /dev/null </dev/null | tr -d '\r'
}

# not_erased: of on_terminal's output, what stays on the screen.
not_erased() {
	sed 's/.*\x1b\[K//'
}

# within_memory MIB COMMAND...: runs it with its address space capped. Sanitizers need all of it.
within_memory() (
	[[ ${SANITIZED:-} ]] || ulimit -v $(($1 * 1024))
	exec "${@:2}"
)

# printed LANGUAGE PAGE: the code blocks of that language in one of the project's pages.
printed() {
	awk -v start="\`\`\`$1" '/^```/ { inside = $0 == start; next } inside' "$PROJECT/$2"
}

skip() {
	echo "$1"
	exit 77
}

# For a test of a script or of the build, which tests/run --hollow would otherwise report.
needs_no_tool() {
	[[ ! $HOLLOW ]] || skip 'it runs none of the tools'
}
