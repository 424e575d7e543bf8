#include "step_choice.h"

#include "parsers/lib/name_words.h"

/*
 * A span is marked if its name has one of these words. To be the step, it must then run 3 times
 * and take 1/4 of the thread's time; an unmarked one must run 5 times and take 1/2.
 */
#define MARKS "step timestep epoch iteration iter train training frame frames"
#define FEWEST_MARKED 3
#define MARKED_DIVISOR 4
#define FEWEST_UNMARKED 5
#define UNMARKED_DIVISOR 2
/* Never steps: they run any work at all, and untraced work makes their calls look alike. */
#define WRAPPERS "task message dispatch callback handler"

static void add_to_candidate(struct candidate *c, int64_t dur, uint64_t calls)
{
	if (c->count && (calls == c->last_calls[0] || calls == c->last_calls[1])) {
		c->repeats++;
		c->repeated_time += dur;
	}
	c->last_calls[c->count++ % 2] = calls;
	c->time += dur;
}

/*
 * The kernel's functions serve whatever a program asks, and are no steps of it. Of a Python frame,
 * such as "train.py(12): load", only the function's own name counts.
 */
static enum mark mark_of(const struct pass *p, const struct function *function)
{
	struct tc_str name = text_of(p->dictionary, function->family);
	const char *const own = memmem(name.at, name.size, "): ", 3);

	if (TC_IS(text_of(p->dictionary, function->cat), "\"kernel\""))
		return NO_STEP;

	/* Nor are PyTorch's own operators, of which some only wait for the GPU. */
	if (tc_starts(name, TC_STR("\"aten::")))
		return NO_STEP;
	name = own ? tc_between(own, name.at + name.size) : name;
	return tc_has_word(name, MARKS) ? MARKED : tc_has_word(name, WRAPPERS) ? NO_STEP : UNMARKED;
}

/* Threads share their functions, so each is judged once. */
static enum mark known_mark(struct step_choice *choice, const struct pass *p,
			    const struct function *function)
{
	const word key[] = { function->cat, function->family };
	enum mark *const mark = TC_MAP_AT(&choice->marks, TC_BYTES(key));

	if (choice->marks.is_new)
		*mark = mark_of(p, function);
	return *mark;
}

static struct candidate *find_candidate(struct step_choice *choice, struct own_function *own,
					const struct item *span)
{
	const uint32_t place[2] = { span->function, span->depth };

	if (!own->latest || choice->candidates.values[own->latest - 1].depth != span->depth) {
		struct candidate *const candidate = TC_MAP_AT(&choice->candidates, TC_BYTES(place));

		candidate->function = span->function;
		candidate->depth = span->depth;
		own->latest = choice->candidates.latest + 1;
	}
	return &choice->candidates.values[own->latest - 1];
}

void consider_span(struct step_choice *choice, const struct pass *p, const struct item *span)
{
	TC_GROW(choice->calls, choice->calls_capacity, span->depth + (size_t)2);
	const uint64_t calls = choice->calls[span->depth + 1];

	choice->calls[span->depth + 1] = 0;
	choice->calls[span->depth] |= calls | UINT64_C(1) << span->function % 64;
	choice->traced += span->self_time;
	TC_GROW(choice->functions, choice->function_capacity, span->function + (size_t)1);
	struct own_function *const own = &choice->functions[span->function];

	if (own->mark == NOT_KNOWN)
		own->mark = known_mark(choice, p, &p->thread->functions[span->function]);
	if (own->mark >= (calls ? UNMARKED : MARKED))
		add_to_candidate(find_candidate(choice, own, span), tc_length(span->time), calls);
}

/*
 * Whether most of the spans make the same calls, unlike a wrapper's. A function that also occurs at
 * another depth is recursive, as a compiler's parsing of headers is, and is no step.
 */
static bool repeats_its_work(const struct step_choice *choice, const struct candidate *c)
{
	if (c->count < FEWEST_UNMARKED || UNMARKED_DIVISOR * c->time < choice->traced ||
	    4 * (c->repeats + 1) < 3 * c->count || 2 * c->repeated_time < c->time)
		return false;
	TC_MAP_FOR (other, &choice->candidates)
		if (other->function == c->function && other != c)
			return false;
	return true;
}

static bool is_outside(const struct candidate *c, const struct candidate *other)
{
	return !other || c->depth < other->depth ||
	       (c->depth == other->depth && c->time > other->time);
}

/* The outermost that is marked as a step, or else the outermost that acts as one. */
const struct candidate *choose_step(const struct step_choice *choice)
{
	const struct candidate *marked = NULL, *unmarked = NULL;

	TC_MAP_FOR (c, &choice->candidates) {
		if (c->count < FEWEST_MARKED || MARKED_DIVISOR * c->time < choice->traced)
			continue;
		if (is_outside(c, marked) && choice->functions[c->function].mark == MARKED)
			marked = c;
		if (is_outside(c, unmarked) && repeats_its_work(choice, c))
			unmarked = c;
	}
	return marked ? marked : unmarked;
}

void forget_thread(struct step_choice *choice)
{
	TC_MAP_FREE(&choice->candidates);
	tc_free(choice->calls);
	tc_free(choice->functions);
	*choice = (struct step_choice){ .marks = choice->marks };
}

void step_choice_free(struct step_choice *choice)
{
	forget_thread(choice);
	TC_MAP_FREE(&choice->marks);
}
