/* What the Check programs share. */
#ifndef UNIT_H
#define UNIT_H

#include "tc.h"

#include <check.h>
#include <stdlib.h>

/* The main of a Check program made of the tests named. */
#define UNIT_MAIN(...)                                                                             \
	int main(void)                                                                             \
	{                                                                                          \
		const TTest *const tests[] = { __VA_ARGS__, NULL };                                \
		return run_tests(__FILE__, tests);                                                 \
	}

#define ASSERT_TEXT(str, expected)                                                                 \
	do {                                                                                       \
		char *const got = tc_strdup(str);                                                  \
		ck_assert_str_eq(got, expected);                                                   \
		tc_free(got);                                                                      \
	} while (0)

static inline int run_tests(const char *name, const TTest *const *tests)
{
	Suite *const suite = suite_create(name);
	TCase *const all = tcase_create("all");

	tcase_set_timeout(all, 120);
	for (; *tests; tests++)
		tcase_add_test(all, *tests);
	suite_add_tcase(suite, all);
	SRunner *const runner = srunner_create(suite);

	srunner_run_all(runner, CK_NORMAL);
	const int failed = srunner_ntests_failed(runner);

	srunner_free(runner);
	return failed != 0;
}

/* SplitMix64: the same sequence from the same seed on every machine. */
static inline uint64_t random_next(uint64_t *state)
{
	uint64_t z = *state += 0x9e3779b97f4a7c15;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return z ^ z >> 31;
}

static inline size_t random_below(uint64_t *state, size_t limit)
{
	return (size_t)(random_next(state) % limit);
}

#endif
