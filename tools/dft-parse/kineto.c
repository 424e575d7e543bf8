#include "kineto.h"

#include <strings.h>

/* A name that starts with '_' follows a vendor's prefix, in either case. */
static const struct {
	const char *name;
	enum role role;
} categories[] = {
	{ "cpu_op", HOST_CALL },
	{ "Operator", HOST_CALL },
	{ "user_annotation", HOST_CALL },
	{ "python_function", HOST_CALL },
	{ "Runtime", LAUNCH },
	{ "_runtime", LAUNCH },
	{ "_driver", LAUNCH },
	{ "gpu_memcpy", ACTIVITY },
	{ "gpu_memset", ACTIVITY },
	{ "mtia_ccp_events", ACTIVITY },
	{ "kernel", MAYBE_ACTIVITY },
	{ "Kernel", MAYBE_ACTIVITY },
	{ "Memcpy", MAYBE_ACTIVITY },
	{ "Memset", MAYBE_ACTIVITY },
	{ "_memcpy", MAYBE_ACTIVITY },
	{ "_memset", MAYBE_ACTIVITY },
	{ "_user_annotation", DEVICE_INTERVAL },
	{ "_sync", DEVICE_INTERVAL },
	{ "_profiler_range", DEVICE_INTERVAL },
	{ "cuda_event", DEVICE_INTERVAL },
	{ "mlu_notifier", DEVICE_INTERVAL },
	{ "mtia_counters", DEVICE_INTERVAL },
	{ "mtia_insight", DEVICE_INTERVAL },
	{ "xpu_scope_profiler", DEVICE_INTERVAL },
	{ "Trace", PROFILER_INTERVAL },
	{ "overhead", PROFILER_INTERVAL },
};

static enum role role_of_category(struct tc_str cat)
{
	const char *const suffix = memchr(cat.at, '_', cat.size);

	for (size_t i = 0; i < TC_COUNT(categories); i++) {
		const struct tc_str name = tc_str_of(categories[i].name);

		if (tc_equal(cat, name) || (suffix && suffix + name.size == cat.at + cat.size &&
					    strncasecmp(suffix, name.at, name.size) == 0))
			return categories[i].role;
	}
	return NO_ROLE;
}

enum role role_of(struct roles *roles, const struct tc_record *record)
{
	const struct tc_str cat = tc_unquoted(tc_get(record, CAT));

	if (cat.size < 2 || cat.size > TC_BLOCK)
		return NO_ROLE;
	const size_t hash = cat.size + 3 * (size_t)cat.at[0] + (size_t)cat.at[cat.size - 2];
	struct known_role *const known = &roles->recent[hash % TC_COUNT(roles->recent)];

	if (!tc_equal_padded(cat, (struct tc_str){ known->cat, known->size })) {
		memcpy(known->cat, cat.at, cat.size);
		known->size = (uint8_t)cat.size;
		known->role = (uint8_t)role_of_category(cat);
	}
	return known->role;
}
