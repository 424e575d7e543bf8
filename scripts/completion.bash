# shellcheck shell=bash
# Bash completion for the tc-* tools. Options and their choices come from the tool's own --help.
_tc_complete() {
	local tool=$1 word=$2 previous=$3 help argument words=
	local fields='name cat pid tid ts dur kind host source rank process comm file op size depth self_time child_time'
	help=$("$tool" --help 2>/dev/null) || return
	argument=$(awk -v option="$previous" '/^ +-/ {
		split($0, parts, /  +/)
		count = split(parts[2], names, /,? /)
		for (i = 1; i < count; i++) if (names[i] == option && names[count] !~ /^-/) print names[count]
	}' <<<"$help")
	if [[ $argument == *'|'* ]]; then
		words=${argument//|/ }
	elif [[ $previous =~ ^--(keys|values|fields|distinct|by|sort)$ ]]; then
		mapfile -t COMPREPLY < <(compgen -P "${word%"${word##*,}"}" -W "$fields" -- "${word##*,}")
		return
	elif [[ ! $argument && $word == -* ]]; then
		words=$(sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p' <<<"$help")
	fi
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

# It is installed under each tool's name, and bash loads the one that it needs.
complete -o default -F _tc_complete "${BASH_SOURCE[0]##*/}"
