# Shows the first few warnings.
# usage: awk -f row.awk -f warn.awk warnings.ndjson
NR <= 5 {
	read_row($0, row)
	print "tc: " (row["source"] == "" ? "warning" : row["source"]) ": " row["message"]
}
END {
	if (NR > 5)
		print "tc: " NR - 5 " more warnings are in warnings.ndjson"
}
