# Writes report.html from the summaries, which it knows by their names.
# Rows are ranked within a class: a kind of record or, for samples, an event and a unit.

BEGIN { SHOWN = 15 }

FNR == 1 {
	view = FILENAME
	sub(/\.ndjson$/, "", view)
	if (view ~ /^top-/)
		measures[++measure_count] = substr(view, 5)
}
{ read_row($0, row) }

view == "warnings" && ++warning_count <= SHOWN {
	warnings = warnings "<li>" escape((row["source"] == "" ? "" : row["source"] ": ") row["message"]) "</li>\n"
}
view == "layers" { add_class(row) }
view == "layers" || view == "functions" { rank(view, class_of(row), weight_of(row)) }
view == "io" || view == "files" { rank(view, class_of(row), row[row["kind"] == "event" ? "count" : "dur_sum"]) }
view ~ /^top-/ { rank(view, "", row["self"]) }
view == "processes" { add_process(row) }
view == "bandwidth" && "ts" in row { add_transfer(row) }

function class_of(row) {
	return row["kind"] SUBSEP row["event"] SUBSEP row["unit"]
}

function weight_of(row) {
	return row[row["kind"] == "" ? "self_time_sum" : row["kind"] == "sample" ? "value_sum" : \
		row["kind"] == "event" ? "count" : "dur_sum"] + 0
}

function add_class(row,   class, kind) {
	class = class_of(row)
	kind = row["kind"]
	if (class in kind_of)
		return
	kind_of[classes[++class_count] = class] = kind
	unit_of[class] = kind == "sample" ? row["unit"] : kind == "event" ? "" : "us"
	weight_name[class] = kind == "" ? "Self time" : kind == "sample" ? "Weight" : "Time"
	class_name[class] = kind == "" ? "Spans" : kind == "async" ? "Intervals outside the call stack" : \
		kind == "aggregate" ? "Aggregated calls" : kind == "event" ? "Events, which take no time" : \
		"Samples" (row["event"] == "" ? "" : " of " row["event"]) ", in " row["unit"]
}

# Keeps the current line if it is among its table's heaviest.
function rank(view, class, weight,   table, i) {
	table = view SUBSEP class
	total[table] += weight += 0
	for (i = ++rows[table] > SHOWN ? SHOWN + 1 : rows[table]; i > 1 && weight > weights[table, i - 1]; i--) {
		weights[table, i] = weights[table, i - 1]
		lines[table, i] = lines[table, i - 1]
	}
	weights[table, i] = weight
	lines[table, i] = $0
}

# A process is a pid on a host; where there is no host, in a file.
function add_process(row,   process, layer) {
	if (row["kind"] == "event")
		return
	process = (row["host"] == "" ? row["source"] : row["host"]) SUBSEP row["pid"]
	layer = class_of(row) SUBSEP row["cat"]
	if (!(process in process_name)) {
		process_count++
		process_name[process] = row["source"] (row["host"] == "" ? "" : ", " row["host"]) \
			(row["pid"] == "" ? "" : ", pid " row["pid"])
	}
	if (!((layer, process) in spent))
		member[layer, ++members[layer]] = process
	spent[layer, process] += weight_of(row)
}

function sort_numbers(values, count,   gap, i, j, value) {
	for (gap = count; gap > 1;) {
		gap = int(gap / 3) + (gap != 3)
		for (i = gap + 1; i <= count; i++) {
			value = values[i]
			for (j = i; j > gap && values[j - gap] > value; j -= gap)
				values[j] = values[j - gap]
			values[j] = value
		}
	}
}

function spread_cells(class, cat,   layer, count, i, values, most, median, unit) {
	count = members[layer = class SUBSEP cat]
	for (i = 1; i <= count; i++) {
		values[i] = spent[layer, member[layer, i]]
		if (i == 1 || values[i] > values[most])
			most = i
	}
	sort_numbers(values, count)
	median = (values[int((count + 1) / 2)] + values[int(count / 2) + 1]) / 2
	unit = unit_of[class]
	return cell(count) cell(values[1], unit) cell(median, unit) cell(values[count], unit) \
		"<td>" (median > 0 ? sprintf("%.2f", values[count] / median) : "") "</td>" \
		strip_cell(values, count) text_cell(process_name[member[layer, most]])
}

function headings(view, class,   kind, weight) {
	kind = kind_of[class]
	weight = (kind == "event" ? "" : weight_name[class] ",") "Share,Count"
	if (view == "layers")
		return "<Layer," weight
	if (view == "functions")
		return "<Function,<Layer," weight (kind == "event" ? "" : ",Mean call,p99,Longest")
	if (view == "io")
		return "<Layer,<Operation,Time,Share,Count,Size,Busy,Bandwidth in a call,Bandwidth while busy"
	if (view == "files")
		return "<File,<Layer,Time,Share,Count,Size"
	if (view == "spread")
		return "<Layer,Processes,Least,Median,Most,Most / median,<From 0 to the most,<Most is in"
	return "<Function,Self,Share,With children"
}

function cells(view, class, row, share,   kind, weight) {
	kind = kind_of[class]
	weight = (kind == "event" ? "" : cell(weight_of(row), unit_of[class])) share cell(row["count"])
	if (view == "layers")
		return text_cell(row["cat"]) weight
	if (view == "functions")
		return text_cell(row["name"]) text_cell(row["cat"]) weight \
			(kind == "event" ? "" : cell(row["dur_mean"], "us") cell(row["dur_p99"], "us") cell(row["dur_max"], "us"))
	weight = cell(row["dur_sum"], "us") share cell(row["count"]) cell(row["size_sum"], "bytes")
	if (view == "io")
		return text_cell(row["cat"]) text_cell(row["op"]) weight cell(row["busy_time"], "us") \
			cell(row["bandwidth"], "bytes/s") cell(row["bandwidth_wall"], "bytes/s")
	if (view == "files")
		return text_cell(row["file"]) text_cell(row["cat"]) weight
	if (view == "spread")
		return text_cell(row["cat"]) spread_cells(class, row["cat"])
	return text_cell(row["name"]) cell(row["self"], row["unit"]) share cell(row["total"], row["unit"])
}

# Shows the rows that were ranked for `source` as the table `view`. Gives 1 if there are any.
function print_table(view, source, class, caption,   table, i, row) {
	if (!rows[table = source SUBSEP class])
		return 0
	if (class_count > 1 || kind_of[classes[1]] != "")
		print "<h3>" escape(caption) "</h3>"
	start_table(headings(view, class))
	for (i = 1; i <= rows[table] && i <= SHOWN; i++) {
		read_row(lines[table, i], row)
		print "<tr>" cells(view, class, row, share_cell(weights[table, i], total[table])) "</tr>"
	}
	print "</table>"
	if (rows[table] > SHOWN)
		note(as_count(rows[table] - SHOWN) " more are in " (view == "spread" ? "processes" : source) ".ndjson.")
	return 1
}

function print_tables(view, source,   i, shown) {
	for (i = 1; i <= class_count; i++)
		if (view != "spread" || kind_of[classes[i]] != "event")
			shown += print_table(view, source, classes[i], class_name[classes[i]])
	return shown
}

function section(heading, view, source, explanation, absence) {
	print "<h2>" heading "</h2>"
	note(print_tables(view, source) ? explanation : absence)
}

function counted(count, one, many) {
	return as_count(count + 0) " " (count == 1 ? one : many)
}

function print_head(   title) {
	title = escape(ENVIRON["title"])
	print "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">"
	print "<meta name=\"viewport\" content=\"width=device-width\">\n<title>" title "</title>\n<style>"
	while (next_line(ENVIRON["TC_HOME"] "/page.css"))
		print line
	print "</style>\n</head>\n<body>\n<h1>" title "</h1>"
	note(counted(ENVIRON["file_count"], "file", "files") ", " counted(process_count, "process", "processes") \
		(ENVIRON["where"] == "" ? "" : "; only the records where <code>" escape(ENVIRON["where"]) "</code>") ". Times are summed over all threads.")
	if (warning_count)
		print "<details open><summary>" counted(warning_count, "warning", "warnings") \
			" (warnings.ndjson)</summary><ul>\n" warnings "</ul></details>"
}

END {
	print_head()
	section("Time by layer", "layers", "layers",
		"Self time leaves out the calls within a span, so layers add up without counting anything twice.", "There are no records.")
	print "<h2>Top functions</h2>"
	if (print_tables("functions", "functions"))
		note("The last three columns are for whole calls, children included.")
	for (i = 1; i <= measure_count; i++)
		if (measures[i] != "spans")
			print_table("top", "top-" measures[i], "", "Samples: " measures[i])
	section("Top files", "files", "files", "The time in calls that name the file.", "No record names a file.")
	section("Spread across processes", "spread", "layers",
		"Each dot is a process that spent time in the layer. One far to the right of the rest is a straggler.", "No record has a time or a weight.")
	section("I/O", "io", "io", "A layer is busy while any process is in such a call.", "There are no I/O calls.")
	print "<h2>Bandwidth over time</h2>"
	if (transfers)
		draw_bandwidth()
	else
		note("No record has a size.")
	for (i = 1; i <= measure_count; i++) {
		svg = "flame-" measures[i] ".svg"
		print (i == 1 ? "<h2>Flame graph</h2>\n" : "") "<object data=\"" svg "\" type=\"image/svg+xml\"></object>"
		note("<a href=\"" svg "\">" svg "</a>")
	}
	print "</body>\n</html>"
}
