# shellcheck shell=bash
# What the scripts here share.
set -euo pipefail
shopt -s inherit_errexit nullglob extglob
unset CDPATH GLOBIGNORE

TC_HOME=$(realpath -- "${BASH_SOURCE[0]}")
export TC_HOME=${TC_HOME%/*} LC_ALL=C

# Installed or in a checkout, the programs that came with these scripts go first.
PATH=${PATH:+$PATH:}/usr/local/bin:/usr/bin:/bin
for bin in "$TC_HOME/../../bin" "$TC_HOME/../../build/bin"; do
	[[ ! -x $bin/tc-analyse ]] || PATH=$bin:$PATH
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

# Sets the array $command to tc-analyse with an option for each setting of tc.mk.
set_command() {
	local name option
	[[ ${TC_TRACES:-} ]] || die 'set TC_TRACES to a folder of traces'
	[[ -d $TC_TRACES ]] || die "$TC_TRACES: not a folder"
	[[ ! $TC_TRACES -ef ${TC_OUT:=tc-out} ]] || die 'TC_OUT must not be the folder of traces itself'
	[[ ${TC_APART:-} == ?(yes|no) ]] || die 'TC_APART is yes or no'
	command=(tc-analyse --under-make --quiet --dir="$TC_OUT" ${TC_MEMORY:+--job-memory="$TC_MEMORY"})
	[[ ${TC_APART:-} != yes ]] || command+=(--apart)
	for name in TC_{TITLE,WHERE,BUCKET,SKIP,SALVAGE,TOGETHER,DFT_FLAGS,STACK_FLAGS,FTRACE_FLAGS,GPU_FLAGS}; do
		option=${name#TC_} option=${option//_/-}
		[[ ! ${!name:-} ]] || command+=("--${option,,}=${!name}")
	done
}
