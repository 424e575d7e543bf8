/* A record of the Lustre module, as an event: how a file is spread over storage targets. */
#include "write.h"

#define MAX_COUNT 65536 /* of a file's components or stripes; Lustre allows far fewer */
#define COMPONENT_SIZE 72

struct layout {
	int64_t components, targets;
	int64_t stripe_size, stripe_count;
};

/* A file grows into later components. Those that it has not reached have no targets. */
static void read_components(struct region *r, struct layout *layout)
{
	int64_t left = layout->targets;

	for (int64_t i = 0; i < layout->components; i++) {
		const char *const component = take(r, COMPONENT_SIZE);

		if (!component)
			return;
		const int64_t count = integer_at(r, component, 1);

		if (count < 0 || count > left)
			continue;
		left -= count;
		if (count > layout->stripe_count) {
			layout->stripe_size = integer_at(r, component, 0);
			layout->stripe_count = count;
		}
	}
}

void read_stripes(struct log *log)
{
	struct region *const r = &log->region;
	const char *const head = take(r, log->version == 1 ? 56 : 32);
	struct layout layout = { .stripe_size = -1, .stripe_count = -1 };

	if (!head)
		return;
	const struct subject subject = subject_of(log, head);

	if (log->version == 1) {
		layout.stripe_size = integer_at(r, head, 5);
		layout.targets = layout.stripe_count = integer_at(r, head, 6);
	} else {
		layout.components = integer_at(r, head, 2);
		layout.targets = integer_at(r, head, 3);
	}
	if ((uint64_t)layout.components > MAX_COUNT || (uint64_t)layout.targets > MAX_COUNT) {
		damaged(r, "a file has an impossible number of stripes");
		return;
	}
	read_components(r, &layout);
	const char *const targets = take(r, 8 * (size_t)layout.targets);

	if (!targets)
		return;
	begin_record(log, TC_STR("\"event\""), TC_STR("\"stripes\""), &subject);
	const size_t args = begin_args(log);

	put_arg(log, "stripe_size", layout.stripe_size);
	put_arg(log, "stripe_count", layout.stripe_count);
	put_array_arg(log, "targets", targets, (size_t)layout.targets);
	end_record(log, args);
}
