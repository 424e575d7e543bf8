# Reads and writes the flat JSON objects that the summaries are made of.

# Fills `row` from a line. Strings lose their quotes, and nulls are left out.
function read_row(line, row,   key, value) {
	split("", row)
	while (match(line, /"[a-z0-9_]+":/)) {
		key = substr(line, RSTART + 1, RLENGTH - 3)
		line = substr(line, RSTART + RLENGTH)
		if (match(line, /^"([^"\\]|\\.)*"/))
			row[key] = unescape(substr(line, 2, RLENGTH - 2))
		else if (match(line, /^[^,}]*/) && (value = substr(line, 1, RLENGTH)) != "null")
			row[key] = value
		line = substr(line, RLENGTH + 1)
	}
}

# Control characters stay spelt out, so that they can be seen.
function unescape(text,   done, at, escaped) {
	while ((at = index(text, "\\"))) {
		escaped = substr(text, at + 1, 1)
		done = done substr(text, 1, at - 1) (index("\"\\/", escaped) ? "" : "\\") escaped
		text = substr(text, at + 2)
	}
	return done text
}

function quote(text) {
	gsub(/[\\"]/, "\\\\&", text)
	gsub(/[\001-\037]/, "?", text)
	return "\"" text "\""
}

function print_warning(source, message) {
	print "{\"source\":" quote(source) ",\"message\":" quote(message) "}"
}

# Reads the next line of a shard's file into `line`. Awk would take a failure for the end.
function next_line(path,   status) {
	if ((status = (getline line < path)) < 0) {
		print "tc: " path ": cannot be read; remove the work folder and run again" | "cat >&2"
		exit unreadable = 1
	}
	if (!status)
		close(path)
	return status
}
