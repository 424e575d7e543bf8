#include "rule.h"

#define LEAST_SHARE_OF_SYSTEM 0.01

struct finding *add_finding(struct diagnosis *d, double cost, double traced_time)
{
	if (cost <= 0 || traced_time <= 0 || cost < (double)d->limits.min_cost ||
	    cost / traced_time < d->limits.min_share)
		return NULL;
	double all = 0;

	for (size_t i = 0; i < d->job.process_count; i++)
		all += d->job.processes[i].traced;
	TC_GROW(d->findings, d->finding_capacity, d->finding_count + 1);
	d->findings[d->finding_count] = (struct finding){
		.rule = d->rule,
		.cost = cost,
		.share = cost / traced_time,
		.detail = "",
		.is_of_all = is(d->rule, "regression") ||
			     (traced_time > 0.95 * all && traced_time < 1.05 * all),
	};
	return &d->findings[d->finding_count++];
}

void add_text(struct finding *finding, const char *field, const char *text)
{
	if (text) {
		tc_putf(&finding->fields, ",\"%s\":", field);
		tc_put_string(&finding->fields, tc_str_of(text));
	}
}

void add_id(struct finding *finding, const char *field, const char *id)
{
	if (id && *id && !id[strspn(id, "0123456789")] && (*id != '0' || !id[1]))
		tc_putf(&finding->fields, ",\"%s\":%s", field, id);
	else
		add_text(finding, field, id);
}

void free_finding(struct finding *finding)
{
	tc_buf_free(&finding->fields);
	free_tally(&finding->functions);
}

void not_checked(struct diagnosis *d, const char *why)
{
	TC_GROW(d->notes, d->note_capacity, d->note_count + 1);
	d->notes[d->note_count++] = (struct note){ d->rule, why };
}

bool need_evidence(struct diagnosis *d)
{
	if (!d->job.has_evidence)
		not_checked(
			d,
			"this folder has no evidence.ndjson; run tc-analyse on the traces again");
	return d->job.has_evidence;
}

const char *summary_command(const struct diagnosis *d, const char *where, const char *keys,
			    const char *values, const char *table)
{
	const struct job *const job = &d->job;
	const char *const test = job->where ? format("(%s) and %s", job->where, where) : where;

	return format("tc-analyse%s --where %s --keys %s --values %s --stats sum%s | tc-table %s",
		      job->options, shell_word(test), keys, values, job->paths, table);
}

const char *kernel_records_command(const struct diagnosis *d)
{
	const char *command = NULL;

	for (size_t i = 0; i < TC_COUNT(d->job.kernel_traces); i++) {
		const struct parser_run *const run = &d->job.kernel_traces[i];

		if (!run->parser)
			continue;
		const char *const one = format("%s%s%s", run->parser, run->flags, run->paths);

		command = command ? format("{ %s --source && %s --source; }", command, one) : one;
	}
	return command ? command : format("tc-perfetto-parse%s", d->job.paths);
}

const char *result_path(const struct job *job, const char *name)
{
	return shell_word(format("%s/%s.ndjson", job->folder, name));
}

const char *process_label(const struct process *process)
{
	const char *const label =
		process->pid ? format("process %s", as_name(process->pid)) : "the process";

	if (process->rank)
		return format("rank %s", as_name(process->rank));
	if (process->host)
		return format("%s on %s", label, as_name(process->host));
	return process->source ? format("%s in %s", label, as_name(process->source)) : label;
}

bool is_waiting(const char *name)
{
	static const char *const parts[] = { "wait",	  "barrier",	"sleep",      "idle",
					     "poll",	  "futex",	"synchroniz", "recv",
					     "allreduce", "all_reduce", "allgather",  "all_gather",
					     "alltoall",  "broadcast",	"nccl",	      "gloo" };

	if (!name)
		return false;
	for (size_t i = 0; i < TC_COUNT(parts); i++)
		if (strcasestr(name, parts[i]))
			return true;
	return !strcasecmp(name, "mpi") || !strcasecmp(name, "comm") ||
	       (!strncmp(name, "MPI_", 4) && strncmp(name, "MPI_File", 8) != 0);
}

bool stands_out(const struct job *job, double cost)
{
	double traced = 0;

	for (size_t i = 0; job->rows[STATE].count && i < job->process_count; i++)
		traced += job->processes[i].traced;
	return cost >= LEAST_SHARE_OF_SYSTEM * traced;
}
