# Finds threads whose spans are in more than one shard, where they were nested without each other.
# That is an error, unless neither shard names a host: ids alone may repeat from machine to machine.
# usage: awk -f row.awk -f splits.awk shards.tsv
BEGIN { FS = "\t" }
{
	name[NR] = $2
	pattern[NR] = $3
	while (next_line("shards/" $1 "/threads")) {
		read_row(line, row)
		if (!("kind" in row) && row["count"] + 0 && ("pid" in row || "tid" in row))
			see_thread(row["host"], row["pid"], row["tid"])
	}
}

# A later part of a split trace may lack the record that names its host, and so matches any.
function see_thread(host, pid, tid,   ids, thread) {
	ids = pid SUBSEP tid
	thread = "thread " (tid == "" ? pid : tid) (pid == "" ? "" : " of process " pid)
	if (host == "") {
		join(named[ids], thread, "sure")
		join(unnamed[ids], thread, "unsure")
		unnamed[ids] = NR
	} else {
		join(on_host[host, ids], thread " on " host, "sure")
		join(unnamed[ids], thread, "sure")
		named[ids] = on_host[host, ids] = NR
	}
}

function leader(shard) {
	while (shard in led_by)
		shard = led_by[shard]
	return shard
}

# Puts this shard in a group with an earlier one. The first of a group leads it.
function join(earlier, thread, certainty,   a, b) {
	if (!earlier || earlier == NR)
		return
	if (!(certainty in example))
		example[certainty] = thread " is in both " name[earlier] " and " name[NR]
	if ((a = leader(earlier)) != (b = leader(NR)))
		led_by[a > b ? a : b] = a > b ? b : a
}

function advice(   shard, others, groups) {
	for (shard = 1; shard <= NR; shard++)
		if (shard in led_by)
			others[leader(shard)] = others[leader(shard)] "|" pattern[shard]
	for (shard = 1; shard <= NR; shard++)
		if (shard in others)
			groups = groups " " pattern[shard] others[shard]
	return "to read such files together, add TC_TOGETHER='" substr(groups, 2) "'; " \
		"if the threads only share their ids, set TC_APART=yes"
}

END {
	if (unreadable)
		exit 1
	if ("sure" in example) {
		print "tc: " example["sure"] ", so its self times would be wrong\ntc: " advice() | "cat >&2"
		exit 1
	}
	if ("unsure" in example)
		print_warning("", example["unsure"] ", which name no host, and was taken for two threads; " advice())
}
