# Text, quantities and table cells for the page. All text from a trace goes through escape().

function escape(text) {
	gsub(/&/, "\\&amp;", text)
	gsub(/</, "\\&lt;", text)
	gsub(/>/, "\\&gt;", text)
	gsub(/"/, "\\&quot;", text)
	return text
}

function three_digits(number) {
	return sprintf(number >= 99.95 || number <= -99.95 ? "%.0f" : number >= 9.995 ? "%.1f" : "%.2f", number)
}

function as_count(number,   text, groups) {
	if (number != int(number) && number < 100)
		return three_digits(number)
	for (text = sprintf("%.0f", number); text ~ /[0-9][0-9][0-9][0-9]$/; text = substr(text, 1, length(text) - 3))
		groups = "," substr(text, length(text) - 2) groups
	return text groups
}

function as_time(us) {
	if (us >= 999500)
		return (us >= 999.5e6 ? as_count(us / 1e6) : three_digits(us / 1e6)) " s"
	if (us >= 999.5)
		return three_digits(us / 1e3) " ms"
	return us >= 1 ? three_digits(us) " µs" : us ? sprintf("%.0f ns", us * 1e3) : "0"
}

function as_size(bytes,   units, i) {
	split("B KiB MiB GiB TiB PiB EiB", units)
	for (i = 1; bytes >= 1024 && i < 7; i++)
		bytes /= 1024
	return (i == 1 ? sprintf("%.0f", bytes) : three_digits(bytes)) " " units[i]
}

# An unknown quantity stays blank.
function in_unit(number, unit) {
	if (number == "")
		return ""
	number += 0
	if (unit == "bytes" || unit == "bytes/s")
		return as_size(number) substr(unit, 6)
	if (unit == "us" || unit == "microseconds")
		return as_time(number)
	if (unit == "ns" || unit == "nanoseconds")
		return as_time(number / 1e3)
	return as_count(number)
}

function text_cell(text) {
	return "<td class=\"text\">" (text == "" ? "<i>none</i>" : escape(text)) "</td>"
}

function cell(number, unit) {
	return "<td>" in_unit(number, unit) "</td>"
}

function share_cell(part, whole,   percent) {
	percent = whole > 0 && part > 0 ? 100 * part / whole : 0
	return sprintf("<td class=\"share\"><span><b style=\"width:%.1f%%\"></b></span>%.1f%%</td>",
		percent > 100 ? 100 : percent, percent)
}

# Headings are separated by commas; a leading < marks a column of text.
function start_table(headings,   count, heading, i, line) {
	count = split(headings, heading, ",")
	for (i = 1; i <= count; i++)
		line = line (sub(/^</, "", heading[i]) ? "<th class=\"text\">" : "<th>") heading[i] "</th>"
	print "<table>\n<tr>" line "</tr>"
}

function note(text) {
	print "<p class=\"note\">" text "</p>"
}
