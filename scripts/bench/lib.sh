# shellcheck shell=bash
# What the benchmarks share: a fresh build on PATH, a folder $WORK, and ways to measure.
set -euo pipefail
PROJECT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
"$PROJECT/scripts/setup" bench
make -s -C "$PROJECT" -j"$(nproc)"
export PATH="$PROJECT/build/bin:$PATH" LC_ALL=C
WORK=$(mktemp -d)
export WORK
trap 'rm -rf "$WORK"' EXIT

# race NAME COMMAND [NAME COMMAND]...: median times in one run, each against the first.
# The commands are shell text: give them paths in exported variables.
race() {
	local arguments=()
	while (($#)); do
		arguments+=(--command-name "${1//,/;}" "$2")
		shift 2
	done
	hyperfine --shell 'bash -o pipefail' --warmup 1 --runs "${RUNS:-5}" --style none \
		--export-csv "$WORK/race.csv" "${arguments[@]}" 2>"$WORK/race.log" || { cat "$WORK/race.log" >&2 && return 1; }
	awk -F, 'NR == 2 { peer = $4 }
		NR > 1 { printf "  %-46s %7.3f s  (cpu %6.2f s)", $1, $4, $5 + $6
			 if (NR > 2) printf "  %5.2f times as fast", peer / $4
			 print "" }' "$WORK/race.csv"
}

# peak LABEL COMMAND...: runs it, and prints its peak resident memory on stderr.
peak() {
	local log
	log=$(mktemp -p "$WORK")
	/usr/bin/time -o "$log" -f %M "${@:2}"
	awk -v label="$1" '{ printf "  %-46s %7.1f MiB\n", label, $1 / 1024 }' "$log" >&2
}
