/* What a compiler or a build tool works on: the headers, templates, functions and lines. */
#include "topic.h"

#define FIELDS(X)                                                                                  \
	X(DETAIL, "args.detail", AS_VARIED_WORD)                                                   \
	X(LOCATION, "args.location", AS_VARIED_WORD)                                               \
	X(PATH, "args.path", AS_VARIED_WORD)                                                       \
	X(QUERY_KEY, "args.arg0", AS_VARIED_WORD)
DECLARE_FIELDS(FIELDS);

static const struct table_plan tables[] = {
	{ "source", { "cat", "name", "subject", "within" } },
	{ 0 },
};

/* Arguments may be secrets, so one is read only from the spans that are known to name a source. */
static const struct known_span {
	size_t known_by; /* NAME or CAT */
	const char *text;
	size_t subject;	  /* the field that names the source */
	const char *sort; /* of source */
} known_spans[] = {
	/* clang -ftime-trace */
	{ NAME, "Source", DETAIL, "header" },
	{ NAME, "InstantiateClass", DETAIL, "template" },
	{ NAME, "InstantiateFunction", DETAIL, "template" },
	{ NAME, "ParseClass", DETAIL, "definition" },
	{ NAME, "ParseFunctionDefinition", DETAIL, "definition" },
	{ NAME, "EvaluateAsInitializer", DETAIL, "constant" },
	{ NAME, "EvaluateAsConstantExpr", DETAIL, "constant" },
	{ NAME, "CodeGen Function", DETAIL, "function" },
	{ NAME, "OptFunction", DETAIL, "function" },
	{ NAME, "OptModule", DETAIL, "unit" },
	/* cmake --profiling-format=google-trace */
	{ CAT, "cmake", LOCATION, "command" },
	{ CAT, "script", LOCATION, "command" },
	/* tsc --generateTrace */
	{ NAME, "createSourceFile", PATH, "module" },
	{ NAME, "bindSourceFile", PATH, "module" },
	{ NAME, "checkSourceFile", PATH, "module" },
	/* rustc -Z self-profile, after crox */
	{ NAME, "typeck", QUERY_KEY, "item" },
	{ NAME, "mir_borrowck", QUERY_KEY, "item" },
	{ NAME, "optimized_mir", QUERY_KEY, "item" },
	{ NAME, "eval_to_allocation_raw", QUERY_KEY, "item" },
	/* ninjatracing, and bazel --profile */
	{ CAT, "targets", NAME, "target" },
	{ CAT, "action processing", NAME, "target" },
};

struct open_source {
	word subject;
	uint32_t depth;
};

/* What is known of one of the thread's functions. */
struct function_plan {
	bool is_looked_up;
	const struct known_span *known; /* or NULL */
};

struct state {
	struct function_plan *plans;
	struct open_source *open;
	size_t plan_capacity, open_capacity, open_count;
	struct tc_buf text;
};

static const struct known_span *known_as(struct pass *p, const struct item *span)
{
	struct state *const s = p->state;

	TC_GROW(s->plans, s->plan_capacity, span->function + (size_t)1);
	struct function_plan *const plan = &s->plans[span->function];

	for (size_t i = 0; !plan->is_looked_up && i < TC_COUNT(known_spans); i++)
		if (tc_equal(tc_unquoted(get_json(p, span, known_spans[i].known_by)),
			     tc_str_of(known_spans[i].text)))
			plan->known = &known_spans[i];
	plan->is_looked_up = true;
	return plan->known;
}

/* All instances of a template are one subject, so its arguments are left out. */
static word template_of(struct pass *p, struct tc_str json)
{
	struct tc_buf *const text = &((struct state *)p->state)->text;
	size_t depth = 0;

	text->size = 0;
	for (size_t i = 0; i < json.size; i++) {
		depth -= json.at[i] == '>' && depth;
		if (!depth)
			tc_put_char(text, json.at[i]);
		depth += json.at[i] == '<';
	}
	/* The brackets of an operator< do not pair. */
	if (depth)
		tc_put_char(text, '"');
	return word_of(p->dictionary, tc_content(text));
}

static bool is_open(const struct state *s, word subject)
{
	for (size_t i = 0; i < s->open_count; i++)
		if (s->open[i].subject == subject)
			return true;
	return false;
}

/* A subject within itself counts once. */
static void enter(struct pass *p, const struct item *span)
{
	struct state *const s = p->state;
	const struct known_span *const known = known_as(p, span);

	while (s->open_count && s->open[s->open_count - 1].depth >= span->depth)
		s->open_count--;
	if (!known || tc_type_of(get_json(p, span, known->subject)) != TC_STRING)
		return;
	const word subject = strcmp(known->sort, "template") ?
				     get_word(p, span, known->subject) :
				     template_of(p, get_json(p, span, known->subject));

	if (is_open(s, subject))
		return;
	table_add(p->tables,
		  KEY(string_word(p->dictionary, tc_str_of(known->sort)), get_word(p, span, NAME),
		      subject, s->open_count ? s->open[s->open_count - 1].subject : 0),
		  &(struct entry){ .count = 1, .time = tc_length(span->time) });
	TC_GROW(s->open, s->open_capacity, s->open_count + 1);
	s->open[s->open_count++] = (struct open_source){ subject, span->depth };
}

/* Newer releases of clang write a header as an interval, which does not say what it lies within. */
static bool add_interval(struct pass *p, const struct item *record)
{
	struct tc_interval time;

	if (record->kind == TC_ASYNC && FIELD_IS(p, record, NAME, "Source") &&
	    tc_type_of(get_json(p, record, DETAIL)) == TC_STRING && get_interval(p, record, &time))
		table_add(p->tables,
			  KEY(string_word(p->dictionary, TC_STR("header")),
			      get_word(p, record, NAME), get_word(p, record, DETAIL)),
			  &(struct entry){ .count = 1, .time = tc_length(time) });
	return false;
}

static void end_thread(struct pass *p)
{
	struct state *const s = p->state;

	for (size_t i = 0; i < TC_MIN(p->thread->function_count, s->plan_capacity); i++)
		s->plans[i] = (struct function_plan){ 0 };
}

static void finish(struct pass *p)
{
	struct state *const s = p->state;

	tc_free(s->plans);
	tc_free(s->open);
	tc_buf_free(&s->text);
}

const struct topic sources_topic = {
	.fields = fields,
	.tables = tables,
	.state_size = sizeof(struct state),
	.record = add_interval,
	.enter = enter,
	.end_thread = end_thread,
	.finish = finish,
};
