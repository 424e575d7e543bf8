# shellcheck shell=bash
# What the scripts here share. They work in TC_OUT/.tc, which holds:
#   shards.tsv   the plan: each shard's id, its name, and a pattern for its files
#   settings     what the merge needs to know; plan.mk is the same for make
#   jobs/ID      what a shard reads, and how; the id is a hash of this
#   shards/ID/   its partial results, there whole or not at all
#   merged/ID    says that the results in TC_OUT are those of this plan
set -euo pipefail
shopt -s inherit_errexit nullglob extglob
unset CDPATH GLOBIGNORE

TC_HOME=$(realpath -- "${BASH_SOURCE[0]}")
export TC_HOME=${TC_HOME%/*} LC_ALL=C

# Installed or in a checkout, the programs that came with these scripts go first.
PATH=${PATH:+$PATH:}/usr/local/bin:/usr/bin:/bin
for bin in "$TC_HOME/../../bin" "$TC_HOME/../../build/bin"; do
	[[ ! -x $bin/tc-groupby ]] || PATH=$bin:$PATH
done
if [[ ${TC_BIN:-} ]]; then
	[[ $TC_BIN == /* ]] || TC_BIN=$PWD/$TC_BIN
	PATH=$TC_BIN:$PATH
fi
export PATH

die() {
	printf 'tc: %s\n' "$@" >&2
	exit 1
}

# Makes the work folder, sets $work to it, and waits until no other run is using it.
lock_work() {
	[[ ${TC_TRACES:-} ]] || die 'set TC_TRACES to a folder of traces'
	[[ -d $TC_TRACES ]] || die "$TC_TRACES: not a folder"
	[[ ! $TC_TRACES -ef ${TC_OUT:=tc-out} ]] || die 'TC_OUT must not be the folder of traces itself'
	mkdir -p -- "$TC_OUT"/.tc/{jobs,shards,merged}
	work=$(realpath -- "$TC_OUT/.tc")
	# Not a low descriptor: make's job server has those.
	exec {lock}>>"$work/lock"
	flock -n "$lock" || { echo "tc: waiting for another run in $TC_OUT" >&2 && flock "$lock"; }
}

# Sets $scratch to a folder that goes when the script ends. Being here, it can be renamed from.
make_scratch() {
	scratch=$(mktemp -d "$PWD/scratch.XXXXXX")
	trap 'rm -rf "$scratch"' EXIT
}

# summarise OPTION...: tc-groupby on stdin. Which fields there are varies with the format, so a
# blank record that counts for nothing supplies the keys.
summarise() {
	tc-groupby "$@" "$TC_HOME/blank.ndjson" -
}

without_blank() {
	tc-where --quiet 'count > 0'
}
