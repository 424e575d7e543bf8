# shellcheck shell=bash
# Makes Darshan logs. FORMAT, ORDER (big), PACKING (0 zlib, 2 none) and PARTIAL choose their form.

# number BYTES N...
number() {
	local n i byte bytes='' text=''
	for n in "${@:2}"; do
		for ((i = 0; i < $1; i++)); do
			printf -v byte '\\x%02x' $((n >> 8 * i & 255))
			if [[ ${ORDER:-} == big ]]; then bytes=$byte$bytes; else bytes=$bytes$byte; fi
		done
		text+=$bytes bytes=''
	done
	printf %b "$text"
}

# numbers COUNT INDEX=VALUE...: zeros elsewhere. A value such as 3s is a double of whole seconds.
numbers() {
	local values=() pair value power i
	for ((i = 0; i < $1; i++)); do values[i]=0; done
	for pair in "${@:2}"; do
		value=${pair#*=}
		if [[ $value == *s ]]; then
			value=${value//[-s]/}
			for ((power = 0; value >> power > 1; power++)); do :; done
			value=$(((1022 + power << 52) + (value << 52 - power)))
			[[ $pair != *=-* ]] || value=$((value | 1 << 63))
		fi
		values[${pair%=*}]=$value
	done
	number 8 "${values[@]}"
}

# One zlib stream: gzip's data between another header and checksum.
packed() {
	[[ ${PACKING:-0} != 2 ]] || { cat && return; }
	local plain
	plain=$(mktemp plain.XXXXXX)
	cat >"$plain"
	printf '\x78\x9c'
	gzip -n <"$plain" | tail -c +11 | head -c -8
	ORDER=big number 4 "$(od -An -v -tu1 "$plain" | awk 'BEGIN { a = 1 }
		{ for (i = 1; i <= NF; i++) { a = (a + $i) % 65521; b = (b + a) % 65521 } }
		END { print b " * 65536 + " a }')"
	rm "$plain"
}

# darshan_log SLOT:VERSION:FILE...: 4 ranks run from second 1000 to 1010. File 7 is /data/a.
darshan_log() {
	local format=${FORMAT:-3.41} slots=16 at=360 extents=() versions=() files=() slot version file module
	[[ $format != 3.41 ]] || slots=64 at=1328
	{
		if ((slots == 64)); then number 8 0 1000 0 1010 0 4 "${JOB:-99}"; else number 8 0 1000 1009 4 "${JOB:-99}"; fi
		printf 'lib_ver=%s\n' "${RELEASE:-3.4.1}" && head -c 1010 /dev/zero
		printf '/bin/solver --password hunter2\next4\t/\n'
	} | packed >job.part
	{ number 8 7 && if [[ $format == 3.00 ]]; then number 4 7 && printf /data/a; else printf '/data/a\0'; fi; } | packed >names.part
	at=$((at + $(wc -c <job.part)))
	for ((slot = 0; slot <= slots; slot++)); do extents[2 * slot]=0 extents[2 * slot + 1]=0 versions[slot]=0; done
	for module in -1:0:names.part "$@"; do
		IFS=: read -r slot version file <<<"$module"
		extents[2 * slot + 2]=$at extents[2 * slot + 3]=$(wc -c <"$file") versions[slot + 1]=$version
		at=$((at + extents[2 * slot + 3])) files+=("$file")
	done
	printf '%s\0\0\0\0' "$format"
	number 8 6567223
	number 1 "${PACKING:-0}" 0 0 0
	if ((slots == 64)); then number 4 0 && number 8 "${PARTIAL:-0}"; else number 4 "${PARTIAL:-0}"; fi
	number 8 "${extents[@]}"
	number 4 "${versions[@]:1}"
	cat job.part "${files[@]}"
}

# posix_record RANK: of version 4. It opens once, and writes 300 bytes in 5 calls and 3 seconds.
posix_record() {
	numbers 88 0=7 1="$1" 2=1 6=5 17=300 73=2s 77=6s 80=3s 81=1s "${@:2}"
}

# dxt_record RANK [EXTRA]: a write of 100 bytes at 50 in seconds 1 to 3, and a read of 8 at 16 in 4 to 5.
dxt_record() {
	number 8 7 "$1" 0 && printf node1 && head -c 59 /dev/zero && number 8 1 1
	numbers $((4 + ${2:-0})) 0=50 1=100 2=1s 3=3s
	numbers $((4 + ${2:-0})) 0=16 1=8 2=4s 3=5s
}
