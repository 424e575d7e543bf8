# shellcheck shell=bash
# What the benchmarks share: a fresh build on PATH, a folder $WORK, traces, and ways to measure.
# BIN names a folder of programs to time in place of that build.
set -euo pipefail
PROJECT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
"$PROJECT/scripts/setup" bench
[[ ${BIN:-} ]] || make -s -C "$PROJECT" -j"$(nproc)"
export PATH="${BIN:-$PROJECT/build/bin}:$PATH" BENCH=$PROJECT/scripts/bench LC_ALL=C
WORK=$(mktemp -d)
export WORK
trap 'rm -rf "$WORK"' EXIT
# shellcheck source=scripts/bench/generators.sh
. "$BENCH/generators.sh"

# race NAME COMMAND [NAME COMMAND]...: median times, each against the first. The commands take
# turns, so that a machine's changing speed is fair to all; the first round only warms up.
# They are shell text: give them paths in exported variables.
race() {
	local arguments=() round
	while (($#)); do
		arguments+=(--command-name="${1//,/;}" "$2")
		shift 2
	done
	for ((round = 0; round <= ${RUNS:-7}; round++)); do
		hyperfine --shell 'bash -o pipefail' --runs 1 --style none --export-csv "$WORK/round.csv" \
			"${arguments[@]}" >"$WORK/race.log" 2>&1 || { cat "$WORK/race.log" >&2 && return 1; }
		((round == 0)) || awk 'NR > 1 { print NR - 1 "," $0 }' "$WORK/round.csv"
	done | sort -t, -k1,1n -k3,3g | awk -F, -v middle=$(((${RUNS:-7} + 1) / 2)) '++seen[$1] == middle {
		gsub(/;/, ",", $2)
		printf "  %-46s %7.3f s  (cpu %6.2f s)", $2, $3, $6 + $7
		if (peer) printf "  %5.2f times as fast", peer / $3; else peer = $3
		print "" }'
}

# The words that keep the command after them to one core.
on_one_core() {
	echo "taskset --cpu-list $(taskset --cpu-list --pid $$ | sed 's/.*: //; s/[-,].*//')"
}

# peak LABEL COMMAND...: runs it, and prints its peak resident memory on stderr.
peak() {
	local log
	log=$(mktemp -p "$WORK")
	/usr/bin/time -o "$log" -f %M "${@:2}"
	awk -v label="$1" '{ printf "  %-46s %7.1f MiB\n", label, $1 / 1024 }' "$log" >&2
}

# Sets $DUCKDB, unless the user has, and $stack_sql and $whole_sql, which run those queries on $TRACE.
find_duckdb() {
	export DUCKDB=${DUCKDB:-$(command -v duckdb || echo "$PROJECT/build/duckdb/bin/duckdb")}
	# shellcheck disable=SC2016,SC2034 # the callers run it, as shell text
	stack_sql='"$DUCKDB" -csv <"$BENCH/stack.sql"' whole_sql='"$DUCKDB" -csv <"$BENCH/whole.sql"'
	[[ ! -x $DUCKDB ]] || return 0
	command -v micromamba >/dev/null || { echo 'bench: needs duckdb on PATH, or micromamba to install it' >&2 && exit 1; }
	echo 'bench: installing duckdb-cli from conda-forge into build/duckdb' >&2
	micromamba create -q -y -p "$PROJECT/build/duckdb" -c conda-forge duckdb-cli >&2
}

# same_rows PEER OURS: in the columns that the peer has, less the mean and deviation that it rounds otherwise.
same_rows() {
	eval "$1" | cut -d, -f1-6 | tr -d '"\r' >"$WORK/peer"
	eval "$2" | tc-table --format csv --fields "$(head -n 1 "$WORK/peer")" | tr -d '"\r' | diff "$WORK/peer" - >"$WORK/diff" ||
		{ echo "bench: DuckDB (<) and we (>) differ; see the limits at the top of its query" && head "$WORK/diff" && exit 1; } >&2
	echo "  the same $(($(wc -l <"$WORK/peer") - 1)) rows"
}
