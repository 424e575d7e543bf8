# shellcheck shell=bash
# What the tests of scripts/analysis share.
export TC_BIN=$BUILD/bin

# spans HOST PID [NAME CAT TS DUR]...: a DFTracer trace of one thread. The host may be empty.
spans() {
	local args=${1:+,\"args\":\{\"hostname\":\"$1\"\}}
	printf "{\"name\":\"%s\",\"cat\":\"%s\",\"pid\":$2,\"tid\":$2,\"ts\":%s,\"dur\":%s,\"ph\":\"X\"$args}\n" "${@:3}"
}

# analyse [MAKE_ARGUMENT]...: from the folder traces into out.
analyse() {
	make -f "$PROJECT/scripts/analysis/tc.mk" TC_TRACES=traces TC_OUT=out "$@"
}

# same_results FOLDER FOLDER
same_results() {
	test -s "$1/report.html"
	diff -r --exclude=.tc "$1" "$2" >&2
}

# install_into PREFIX: the scripts and the programs, laid out as make install does it.
install_into() {
	mkdir -p "$1/share"
	cp -R "$PROJECT/scripts/analysis" "$1/share/tc"
	ln -s "$BUILD/bin" "$1/bin"
}

# stand_in TOOL 'SHELL TEXT': TC_BIN, but that tool runs the text first while the file `broken` exists.
stand_in() {
	mkdir bin
	ln -s "$BUILD"/bin/* bin
	rm "bin/$1" bin/tc-analyse
	cp "$BUILD/bin/tc-analyse" bin # it runs the tools that are beside it
	printf '#!/bin/sh\nif [ -e "%s" ]; then %s; fi\nexec "%s" "$@"\n' "$PWD/broken" "$2" "$BUILD/bin/$1" >"bin/$1"
	chmod +x "bin/$1"
	TC_BIN=bin
}
