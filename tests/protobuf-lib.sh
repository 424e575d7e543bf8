# shellcheck shell=bash
# Writes protobuf from text, so that the tests' binary inputs can be read. Its words are:
#   N:12 a number    N=text (~ for a blank, \n and the like)    N[1,2] packed numbers
#   N{ ... } a message    N%HEX 8 bytes, as for a double    N@FILE a file's bytes    # a comment
# Bytes are held as \xHH.

varint() {
	local rest=$1
	for ((; rest < 0 || rest > 127; rest = rest >> 7 & (1 << 57) - 1)); do
		printf -v bytes '%s\\x%02x' "$bytes" $((rest & 127 | 128))
	done
	printf -v bytes '%s\\x%02x' "$bytes" "$rest"
}

# delimited NUMBER BYTES
delimited() {
	varint $(($1 * 8 + 2))
	varint $((${#2} / 4))
	bytes+=$2
}

escaped() {
	od -An -v -tx1 | tr -d '\n' | sed 's/ /\\x/g'
}

text_bytes() {
	local text i
	printf -v text %b "${1//\~/ }"
	for ((i = 0; i < ${#text}; i++)); do
		printf -v inner '%s\\x%02x' "$inner" "'${text:i:1}"
	done
}

protobuf() {
	local LC_ALL=C bytes='' inner words word number value item outer=() numbers=()
	read -rd '' -a words < <(sed 's/\(^\|[[:blank:]]\)# .*//') || true
	for word in "${words[@]}"; do
		number=${word%%[^0-9]*} inner=''
		value=${word:${#number}+1}
		case ${word:${#number}:1} in
		:) varint $((number * 8)) && varint "$value" ;;
		%) varint $((number * 8 + 1)) && for item in {14..0..2}; do bytes+="\\x${value:item:2}"; done ;;
		=) text_bytes "$value" && delimited "$number" "$inner" ;;
		@) delimited "$number" "$(escaped <"$value")" ;;
		\[)
			inner=$bytes bytes='' value=${value%]}
			for item in ${value//,/ }; do varint "$item"; done
			value=$bytes bytes=$inner
			delimited "$number" "$value"
			;;
		\{) outer+=("$bytes") numbers+=("$number") bytes='' ;;
		\})
			inner=$bytes bytes=${outer[-1]}
			delimited "${numbers[-1]}" "$inner"
			unset 'outer[-1]' 'numbers[-1]'
			;;
		*) echo "protobuf: what is '$word'?" >&2 && return 1 ;;
		esac
	done
	printf %b "$bytes"
}
