# shellcheck shell=bash

# headline BIN: the pipeline, from those programs alone.
headline() {
	PATH=$1:/usr/bin:/bin sh -c 'tc-dft-parse "$0" | tc-hierarchy | tc-selftime | tc-groupby --keys cat,depth' \
		"$FIXTURES/pfw/dftracer-2023.pfw" | row cat depth self_time_sum | is 'POSIX 1 39' 'app 0 31'
}

# The build under test is up to date, so this only copies it.
in_project() {
	make -s -C "$PROJECT" -o all BUILD="$BUILD" "$@"
}

test_install_and_uninstall() {
	in_project install DESTDIR="$PWD/a root" PREFIX=/opt/tc
	headline "$PWD/a root/opt/tc/bin"
	find 'a root/opt/tc/share' -name 'tc-groupby*' -o -name tc.7 -o -name tc.mk | sed 's,.*/share/,,' | sort |
		is bash-completion/completions/tc-groupby man/man1/tc-groupby.1 man/man7/tc.7 tc/tc.mk
	in_project uninstall DESTDIR="$PWD/a root" PREFIX=/opt/tc
	find 'a root' -type f | is
}

test_the_tarball_has_all_the_source() {
	needs_no_tool
	make -s -C "$PROJECT" dist BUILD="$PWD"
	tar -xzf tc-tools-*.tar.gz --strip-components 1
	for part in GNUmakefile README.md .ci common scripts tests tools; do
		diff -r "$PROJECT/$part" $part >&2
	done
}

test_the_deb_runs() {
	[[ $BUILD == "$PROJECT/build" ]] || skip 'it packs the plain build'
	cp -R "$BUILD/bin" .
	DPKG_DEB_COMPRESSOR_TYPE=none make -s -C "$PROJECT" -o all BUILD="$PWD" deb >/dev/null
	dpkg-deb --field ./*.deb Depends >needs
	for library in libpipeline1 libisal2 libpcre2-8-0 libsqlite3-0; do has $library <needs; done
	dpkg-deb --extract ./*.deb root
	headline "$PWD/root/usr/bin"
}

test_make_names_a_missing_package() {
	needs_no_tool
	fails 2 'install the packages gcc and libpipeline-dev' make -C "$PROJECT" BUILD="$PWD" CPPFLAGS=-nostdinc
}

test_bash_completion() {
	offers() {
		_tc_complete "$@"
		echo "${COMPREPLY[*]}"
	}
	cp "$PROJECT/scripts/completion.bash" tc-groupby
	# shellcheck source=scripts/completion.bash
	. ./tc-groupby
	complete -p tc-groupby | has _tc_complete
	offers tc-groupby --f tc-groupby | is '--fill --fractions'
	offers tc-groupby cat,de --keys | is cat,depth
	offers tc-table '' --format | has 'csv markdown'
	offers tc-groupby - -o | is ''
}
