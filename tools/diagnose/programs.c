#include "programs.h"

bool need_programs(struct diagnosis *d)
{
	if (!tc_evidence(d->job, "path").count)
		does_not_apply(d, "the traces are no logs of strace with times");
	return tc_evidence(d->job, "path").count;
}

struct tc_rows leads_of(struct diagnosis *d, const char *lead)
{
	return tc_having(tc_evidence(d->job, "lead"), "lead", lead);
}

double gain_of(const struct tc_row *lead)
{
	return tc_number(lead, "gain");
}

double fact(const struct tc_row *lead, const char *name)
{
	return tc_number(tc_object(lead, "facts"), name);
}

const char *named_fact(const struct tc_row *lead, const char *name)
{
	return has_fact(lead, name) ? tc_as_name(tc_text(tc_object(lead, "facts"), name)) :
				      "the program";
}

bool has_fact(const struct tc_row *lead, const char *name)
{
	return tc_json(tc_object(lead, "facts"), name).size;
}

const char *command_of(const struct tc_row *row)
{
	return tc_text(row, "command") ? tc_as_name(tc_text(row, "command")) : "The program";
}

bool is_run_of(const char *command, const char *program)
{
	if (!command || strncmp(command, program, strlen(program)) != 0)
		return false;
	const char *const rest = command + strlen(program);

	return strspn(rest, "0123456789.-") == strcspn(rest, " ");
}

const char *path_command(struct diagnosis *d, const char *where, const char *keys)
{
	const char *const parse = parse_command(d->job, "tc-strace-parse");

	return !parse ?
		       NULL :
		       tc_phrase(
			       "%s | tc-critical-path%s | tc-groupby --keys %s --stats sum | tc-table --sort dur_sum --limit 20",
			       parse,
			       where ? tc_phrase(" | tc-where %s", tc_shell_word(where)) : "",
			       keys);
}

struct finding *add_path_finding(struct diagnosis *d, double time, double gain, const char *where,
				 const char *keys)
{
	struct finding *const finding = add_finding(
		d, time, (struct clock){ tc_run_length(d->job), .name = "the run" }, gain);

	if (finding) {
		finding->explains = time;
		finding->command = path_command(d, where, keys);
	}
	return finding;
}

const char *time_and_share(struct diagnosis *d, double time)
{
	return tc_phrase("%s, %s of the run", tc_as_time(time),
			 tc_as_percent(time / tc_run_length(d->job)));
}

bool is_under_lock(struct diagnosis *d, double time)
{
	return tc_total(leads_of(d, "mutex"), "gain") + tc_total(leads_of(d, "file-lock"), "gain") >
	       0.4 * time;
}

/* What a program reads as it starts says nothing of what it then computes. */
static bool is_of_system(const char *path)
{
	return strstr(path, ".so") || strstr(path, "/proc/") == path ||
	       strstr(path, "/sys/") == path || strstr(path, "/etc/") == path ||
	       (strstr(path, "/usr/") == path && !strstr(path, "-packages/") &&
		!strstr(path, "/node_modules/"));
}

const char *after_reading(struct diagnosis *d, const struct tc_row *lead)
{
	const char *const command = tc_text(tc_object(lead, "facts"), "command");
	const struct tc_rows own = tc_having(tc_having(tc_path_work(d->job), "state", "computing"),
					     "command", command);
	const struct tc_row *const call = tc_longest(tc_group_names(own));
	const struct tc_row *const file = tc_longest(tc_group(call->members, "file"));
	const char *const path = tc_real_name(file, "file");

	if (!command || !call->name || 2 * call->time < lead->time)
		return "";
	if (call->name != command)
		return tc_phrase(", mostly in the kernel, in %s of %s",
				 tc_counted(call->count, "call"), tc_as_name(call->name));
	if (!path || 2 * file->time < lead->time || !strchr(path, '/') ||
	    strstr(command, strrchr(path, '/') + 1) || is_of_system(path))
		return "";
	return tc_phrase(", mostly right after it reads %s", tc_as_name(path));
}

const char *profiling_advice(const char *command)
{
	static const struct {
		const char *program, *advice;
	} special[] = {
		{ "cc1",
		  "Split that source file, or compile it with less optimisation or fewer headers; -ftime-report says which pass is slow." },
		{ "cc1plus",
		  "Split that source file, or compile it with less optimisation, fewer headers or fewer templates; -ftime-report says which pass is slow." },
		{ "clang",
		  "Split that source file, or compile it with less optimisation or fewer headers; give clang -ftime-trace, and tc-analyse the result, to see why it is slow." },
		{ "ld",
		  "Link with a faster linker, such as lld or mold, or with less debugging information." },
		{ "gzip", "Compress at a lower level, or on all cores with pigz or zstd -T0." },
		{ "bzip2", "Compress on all cores with lbzip2, or use zstd -T0." },
		{ "xz", "Compress at a lower level, or on all cores with -T0." },
		{ "python",
		  "Profile it with py-spy or python -m cProfile (-X importtime for imports), or with perf record -g." },
		{ "node", "Profile it with node --cpu-prof, or with perf record -g." },
	};

	for (size_t i = 0; i < TC_COUNT(special); i++)
		if (is_run_of(command, special[i].program))
			return tc_phrase("It is bound by the CPU. %s", special[i].advice);
	return "It is bound by the CPU, where strace cannot see. Profile it with perf record -g, and give tc-analyse the output of perf script.";
}
