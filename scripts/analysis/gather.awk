# Joins one part of every shard, and adds the shard's name as `source`.
# usage: awk -f row.awk -f gather.awk part=processes|warnings shards.tsv
BEGIN { FS = "\t" }
{
	while (next_line("shards/" $1 "/" part))
		if (part == "warnings")
			print_warning($2, line)
		else
			print "{\"source\":" quote($2) "," substr(line, 2)
}
