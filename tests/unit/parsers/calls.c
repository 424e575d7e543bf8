#include "parsers/lib/calls.h"
#include "unit.h"

#define EACH(name, ...)                                                                            \
	for (const char *const *name = (const char *const[]){ __VA_ARGS__, NULL }; *(name);        \
	     (name)++)

static struct tc_call row(const char *name)
{
	const struct tc_call *const call = tc_call_named(tc_str_of(name));

	return call ? *call : (struct tc_call){ 0 };
}

START_TEST(a_call_is_known_under_the_names_of_every_abi)
{
	EACH(name, "fchown32", "chown16", "_llseek", "fstatat64", "utimensat_time64", "fchmodat2")
	{
		ck_assert_msg(row(*name).op == TC_OP_METADATA, "%s", *name);
	}
	ck_assert(row("fadvise64_64").op == TC_OP_OTHER);
	ck_assert(!tc_call_named(TC_STR("")) && !tc_call_named(TC_STR("reader")));
}
END_TEST

START_TEST(the_position_goes_by_the_call_and_not_by_a_part_of_its_name)
{
	ck_assert(row("fopen64").position == TC_OPENS);
	ck_assert(row("H5Dopen2").position == TC_IGNORES_POSITION);
	ck_assert(row("lseek64").position == TC_SEEKS_TO_RESULT);
	ck_assert(row("_llseek").position == TC_SEEKS);
	ck_assert(row("preadv2").position == TC_HAS_OFFSET);
	ck_assert(row("MPI_File_iwrite_at_all").position == TC_HAS_OFFSET);
	ck_assert(row("MPI_File_write_all").position == TC_USES_POSITION);
}
END_TEST

START_TEST(waits_are_told_from_work)
{
	EACH(name, "futex_time64", "_newselect", "wait4", "accept4", "pthread_cond_timedwait",
	     "pthread_mutex_lock", "pthread_rwlock_wrlock", "PMPI_Barrier", "MPI_Allreduce_c")
	{
		ck_assert_msg(row(*name).is_wait && !row(*name).op, "%s", *name);
	}
	EACH(name, "fsync", "pthread_mutex_unlock", "pthread_mutex_trylock", "MPI_Iallreduce",
	     "MPI_Bcast_init", "MPI_Reduce_local", "MPI_File_read_all", "futex_wake")
	{
		ck_assert_msg(!row(*name).is_wait, "%s", *name);
	}
}
END_TEST

START_TEST(remembered_rows_stay_right_among_many_names)
{
	struct tc_calls calls = { 0 };

	for (uint32_t i = 0; i < 10000; i++) {
		char name[16];

		snprintf(name, sizeof(name), "f%u", i);
		ck_assert(!tc_calls_find(&calls, tc_str_of(name)));
		ck_assert(tc_calls_find(&calls, TC_STR("read"))->op == TC_OP_READ);
	}
	tc_calls_free(&calls);
}
END_TEST

START_TEST(a_name_that_is_not_in_the_table_waits_by_its_words)
{
	EACH(name, "cudaStreamSynchronize", "nccl:all_reduce", "Lock contention", "wait_for_flip",
	     "MPI")
	{
		ck_assert_msg(tc_only_waits(*name), "%s", *name);
	}
	EACH(name, "Apollo", "waiter", "sendBroadcast", "MPI_File_write", "MPI_Barrier_init", "")
	{
		ck_assert_msg(!tc_only_waits(*name), "%s", *name);
	}
}
END_TEST

UNIT_MAIN(a_name_that_is_not_in_the_table_waits_by_its_words,
	  a_call_is_known_under_the_names_of_every_abi,
	  the_position_goes_by_the_call_and_not_by_a_part_of_its_name, waits_are_told_from_work,
	  remembered_rows_stay_right_among_many_names)
