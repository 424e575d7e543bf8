# The page's pictures: bandwidth over time, and where each process lies among the others.

BEGIN {
	COLUMNS = 180
	LEFT = 90; WIDTH = 1080; TOP = 10; HEIGHT = 170
	split("read write other", OPS)
}

# Each layer has a chart of its own, since a read can show in several layers on its way down.
function add_transfer(row,   layer, ts) {
	layer = (row["cat"] == "" ? "no layer" : row["cat"]) (row["kind"] == "" ? "" : " (" row["kind"] ")")
	if (!(layer in chart_of))
		chart_name[chart_of[layer] = ++charts] = layer
	transfer_chart[++transfers] = chart_of[layer]
	transfer_op[transfers] = row["op"] == "read" ? 1 : row["op"] == "write" ? 2 : 3
	transfer_size[transfers] = row["size_sum"]
	transfer_ts[transfers] = ts = row["ts"] + 0
	if (transfers == 1 || ts < first_ts)
		first_ts = ts
	if (transfers == 1 || ts > last_ts)
		last_ts = ts
}

# "100ms" in microseconds.
function microseconds(duration,   unit) {
	unit = duration
	sub(/^[0-9.]*/, "", unit)
	return duration * (unit == "ns" ? 1e-3 : unit == "us" ? 1 : unit == "ms" ? 1e3 : \
		unit == "s" ? 1e6 : unit == "m" ? 6e7 : 3.6e9)
}

# The least of 1, 2, 5, 10, 20, ... that is `number` or more.
function round_up(number,   power) {
	for (power = 1; 5 * power < number; power *= 10)
		continue
	return power * (number <= power ? 1 : number <= 2 * power ? 2 : 5)
}

function draw_axes(top, span,   i, y, tick, x) {
	for (i = 0; i <= 4; i++) {
		y = TOP + HEIGHT - HEIGHT * i / 4
		printf "<line x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/>", LEFT, LEFT + WIDTH, y, y
		printf "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n", LEFT - 8, y + 4,
			i ? in_unit(top * i / 4, "bytes/s") : 0
	}
	tick = round_up(span / 10)
	for (i = 0; i * tick <= span; i++) {
		x = LEFT + WIDTH * i * tick / span
		printf "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>\n", x, TOP + HEIGHT + 18, as_time(i * tick)
	}
}

function draw_chart(chart, rate, columns, step,   column, op, sum, peak, top, y, height, used, legend) {
	for (column = 0; column < columns; column++) {
		for (sum = op = 0; op++ < 3; sum += rate[chart, column, op])
			used[op] += rate[chart, column, op]
		if (sum > peak)
			peak = sum
	}
	for (top = 4; top < peak; top *= 2)
		continue
	top *= peak <= top * 5 / 8 ? 5 / 8 : peak <= top * 3 / 4 ? 3 / 4 : 1
	for (op = 1; op <= 3; op++)
		if (used[op])
			legend = legend " <span class=\"key " OPS[op] "\">" OPS[op] "</span>"
	print "<h3>" escape(chart_name[chart]) ": peak " in_unit(peak + 0, "bytes/s") legend "</h3>"
	print "<svg class=\"chart\" viewBox=\"0 0 1200 206\" role=\"img\" aria-label=\"Bandwidth over time\">"
	draw_axes(top, columns * step)
	for (column = 0; column < columns; column++) {
		y = TOP + HEIGHT
		for (op = 1; op <= 3; op++) {
			if ((height = HEIGHT * rate[chart, column, op] / top) <= 0)
				continue
			printf "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\">", OPS[op],
				LEFT + WIDTH * column / columns, y -= height, WIDTH / columns - 1, (height < 0.5 ? 0.5 : height)
			print "<title>" OPS[op] " " in_unit(rate[chart, column, op], "bytes/s") " at " as_time(column * step) "</title></rect>"
		}
	}
	print "</svg>"
}

# A bar is a whole number of buckets, or some bars would hold more of them than others.
function draw_bandwidth(   bucket, buckets, per_bar, step, i, column, rate) {
	bucket = microseconds(ENVIRON["bucket"])
	buckets = int((last_ts - first_ts) / bucket + 0.5) + 1
	per_bar = round_up(buckets / COLUMNS)
	step = per_bar * bucket
	for (i = 1; i <= transfers; i++) {
		column = int(int((transfer_ts[i] - first_ts) / bucket + 0.5) / per_bar)
		rate[transfer_chart[i], column, transfer_op[i]] += transfer_size[i] * 1e6 / step
	}
	note("All processes together, in steps of " as_time(step) " from the first transfer. A call's bytes count where it starts.")
	if (last_ts - first_ts > 30 * 86400e6)
		note("These traces lie more than a month apart, so they may not share a clock.")
	for (i = 1; i <= charts; i++)
		draw_chart(i, rate, int((buckets - 1) / per_bar) + 1, step)
}

# A dot for each of the ascending values, on a line from 0 to the last.
function strip_cell(values, count,   i, x, previous, dots) {
	for (i = 1; i <= count; i++) {
		x = 6 + int(values[count] > 0 ? 208 * values[i] / values[count] : 0)
		if (x != previous)
			dots = dots "<circle cx=\"" x "\" cy=\"7\" r=\"4\"/>"
		previous = x
	}
	return "<td><svg class=\"strip\" viewBox=\"0 0 220 14\"><line x1=\"6\" x2=\"214\" y1=\"7\" y2=\"7\"/>" dots "</svg></td>"
}
