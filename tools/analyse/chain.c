#include "chain.h"

#include "siblings.h"

#include <inttypes.h>

#define MOST_ARGUMENTS 64 /* paths that are sure to fit on a command line */

#define FOR_STAGES(stage, plan)                                                                    \
	for (const struct tc_stage *(stage) = (plan)->stages;                                      \
	     (stage) < (plan)->stages + TC_MAX_STAGES && (stage)->program; (stage)++)

static bool ask_for_fields(pipecmd *command, struct tc_list *fields)
{
	pipecmd_arg(command, "--list-fields");
	return accepts(command, fields);
}

bool learn_fields(struct chain *chain, pipecmd *command)
{
	return ask_for_fields(command, &chain->fields);
}

static pipecmd *command_for(const struct chain *chain, const struct tc_stage *step)
{
	return stage(step->program,
		     step->digest && !chain->needs_hierarchy ? step->digest : step->option, NULL);
}

void learn_filters(struct chain *chain, const struct job *job)
{
	struct tc_list asked = { 0 };

	chain->has_filters = true;
	FOR_SOURCES (source, job) {
		FOR_STAGES (filter, plan_for(source->format, true)) {
			if (!filter->lists_fields || tc_list_has(&asked, filter->program))
				continue;
			tc_list_add(&asked, tc_str_of(filter->program));
			ask_for_fields(command_for(chain, filter), &chain->filter_fields);
		}
	}
	tc_list_free(&asked);
}

/*
 * Has the parser write only the fields that later stages read, unless they are too many to name.
 * Each name ends in ?, since it may be of a field that only a later stage adds.
 */
static void choose_fields(pipecmd *parser, const struct chain *chain,
			  const struct tc_format_plan *plan)
{
	struct tc_intern names = { 0 };
	struct tc_buf list = { 0 };
	bool can_choose = true;
	size_t nested = 0;

	FOR_STAGES (filter, plan)
		can_choose &= filter == plan->stages || filter->lists_fields || !chain->has_filters;
	const size_t own = chain->fields.count;

	for (size_t i = 0; i < own + (plan->stages[1].program ? chain->filter_fields.count : 0);
	     i++) {
		const char *const name =
			i < own ? chain->fields.items[i] : chain->filter_fields.items[i - own];
		const uint32_t known = names.count;

		can_choose &= !strchr(name, ',');
		if (tc_intern(&names, tc_str_of(name)) == known)
			tc_putf(&list, "%s%s?", known ? "," : "", name);
		nested += names.count > known && strchr(name, '.');
	}
	/* Only nested names and the parser's few top-level fields count against its limit. */
	if (can_choose && (names.count < TC_MAX_FIELDS - 1 || nested < TC_MAX_FIELDS / 3))
		pipecmd_args(parser, "--fields", tc_terminated(&list), NULL);
	tc_intern_free(&names);
	tc_buf_free(&list);
}

static void direct_parser(pipecmd *parser, const struct chain *chain, const struct shard *shard)
{
	bool salvage = false;

	for (size_t i = 0; i < shard->count; i++)
		salvage |= shard->sources[i]->salvage;
	if (salvage)
		pipecmd_arg(parser, "--salvage");
	/* Without a host, the field `source` would split one thread by its files. */
	if (shard->sources[0]->is_set || shard->joining == JOINED_WITHOUT_HOSTS)
		pipecmd_arg(parser, "--no-source");
	else if (chain->needs_source || !has_parts(shard))
		pipecmd_arg(parser, "--source");
	if (has_parts(shard))
		pipecmd_arg(parser, "--apart");
	if (strcmp(plan_of(shard)->stages->program, PARSER_WITH_SIBLINGS) == 0)
		pipecmd_args(parser, "--job", chain->siblings.at, NULL);
	if (shard->sources[0]->format == TC_DFTRACER && !shard->sources[0]->needs_care)
		pipecmd_arg(parser, "--hasty");
	if (may_have_copies(chain->job))
		pipecmd_argf(parser, "--fingerprints=%s/" LEDGER_FILE, shard->folder);
	pipecmd_argf(parser, "--files0-from=%s/" PATHS_FILE, shard->folder);
}

static bool is_used(const struct chain *chain, const struct shard *shard,
		    const struct tc_stage *step)
{
	return step == plan_of(shard)->stages || chain->has_filters;
}

/*
 * The stages that hold the whole trace share a job's memory for sorting. Of the rest, half is for
 * the sums, which the last stage holds, and half for the other stages.
 */
struct shares {
	int64_t sorting, sums, other;
};

static struct shares share_out(const struct chain *chain, const struct shard *shard)
{
	const int64_t hands = (int64_t)shard->hands, sorting = hands * chain->settings->job_memory;
	int64_t holders = 1 + (chain->needs_hierarchy && chain->has_filters);
	int64_t others = 2 * chain->needs_hierarchy;

	FOR_STAGES (step, plan_of(shard)) {
		others += is_used(chain, shard, step);
		holders += step->takes_memory && is_used(chain, shard, step);
	}
	const int64_t all = TC_MAX(memory_of_one_in(chain->settings, chain->job->count),
				   hands * chain->settings->budget / chain->settings->jobs);
	const int64_t half = (all - sorting) / 2;

	return (struct shares){ sorting / holders, half, half / TC_MAX(others, 1) };
}

static pipecmd *with_sorting(pipecmd *command, struct shares memory)
{
	pipecmd_argf(command, "--memory=%" PRId64, memory.sorting);
	return within(command, memory.sorting + memory.other);
}

static pipecmd *with_nesting(pipecmd *command, const struct shard *shard, struct shares memory)
{
	if (has_parts(shard))
		pipecmd_arg(command, "--apart");
	return with_sorting(command, memory);
}

pipeline *plan_chain(const struct chain *chain, const struct shard *shard, pipecmd *reducer)
{
	const struct shares memory = share_out(chain, shard);
	pipecmd *const nester = chain->needs_hierarchy ? stage("tc-hierarchy", NULL) : reducer;
	const struct shares of_reducer = { memory.sorting, .other = memory.sums };
	pipeline *const stages = pipeline_new();

	FOR_STAGES (step, plan_of(shard)) {
		if (!is_used(chain, shard, step))
			break;
		pipecmd *const command = with_arguments(command_for(chain, step),
							flags_for(chain->settings, step->program));

		pipeline_command(stages, step->takes_memory ? with_sorting(command, memory) :
							      within(command, memory.other));
	}
	direct_parser(pipeline_get_command(stages, 0), chain, shard);
	choose_fields(pipeline_get_command(stages, 0), chain, plan_of(shard));
	pipeline_command(stages,
			 with_nesting(nester, shard, nester == reducer ? of_reducer : memory));
	pipecmd_argf(nester, "--threads=%s/" THREADS_FILE, shard->folder);
	if (!chain->needs_hierarchy)
		return stages;
	pipeline_command(stages, with_arguments(within(stage("tc-selftime", NULL), memory.other),
						&chain->selftime_options));
	if (chain->settings->where)
		pipeline_command(stages,
				 stage("tc-where", "--quiet", "--", chain->settings->where, NULL));
	pipeline_command(stages, chain->has_filters ? with_nesting(reducer, shard, of_reducer) :
						      within(reducer, memory.sums));
	return stages;
}

pipeline *plan_ledger(const struct chain *chain, const struct shard *shard)
{
	const struct tc_stage *const first = plan_of(shard)->stages;
	pipecmd *const parser = stage(first->program, first->option, "--fields=kind", NULL);
	pipeline *const stages =
		just(with_arguments(parser, flags_for(chain->settings, first->program)));

	direct_parser(within(parser, memory_of_one_in(chain->settings, chain->job->count)), chain,
		      shard);
	pipeline_want_outfile(stages, "/dev/null");
	return stages;
}

void chain_free(struct chain *chain)
{
	tc_list_free(&chain->selftime_options);
	tc_list_free(&chain->fields);
	tc_list_free(&chain->filter_fields);
	tc_buf_free(&chain->siblings);
}

pipecmd *summary_merger(const struct settings *settings)
{
	pipecmd *const merger = stage("tc-groupby", "--merge", NULL);

	pipecmd_argf(merger, "--memory=%" PRId64, settings->job_memory);
	return merger;
}

pipeline *merging(struct tc_list *paths, pipecmd *merger)
{
	if (!paths->count || paths->count > MOST_ARGUMENTS)
		return pipeline_new_commands(concatenation(paths), merger, NULL);
	with_arguments(merger, paths);
	tc_list_free(paths);
	return just(merger);
}
