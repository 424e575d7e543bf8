/* The limits of cgroups, from made-up trees of both versions. */
#include "machine.h"
#include "disk.h"
#include "unit.h"

static void put(const char *folder, const char *name, const char *text)
{
	struct tc_tool t = { 0 };

	ck_assert(make_folder(&t, folder) && write_file(&t, folder, name, tc_str_of(text)));
}

START_TEST(the_tightest_ancestor_counts)
{
	put("two", "membership", "0::/job/step\n");
	put("two/job/step", "cpu.max", "max 100000\n");
	put("two/job/step", "memory.max", "4096\n");
	put("two/job", "cpu.max", "250000 100000\n");
	put("two/job", "memory.max", "max\n");
	ck_assert_int_eq(cgroup_cores("two/membership", "two"), 3);
	ck_assert_int_eq(cgroup_memory("two/membership", "two"), 4096);
}
END_TEST

START_TEST(version_1_has_a_tree_for_each_controller)
{
	put("one", "membership", "5:memory:/a\n4:cpu,cpuacct:/b\n");
	put("one/memory/a", "memory.limit_in_bytes", "8192\n");
	put("one/cpu,cpuacct/b", "cpu.cfs_quota_us", "-1\n");
	put("one/cpu,cpuacct", "cpu.cfs_quota_us", "50000\n");
	put("one/cpu,cpuacct", "cpu.cfs_period_us", "100000\n");
	ck_assert_int_eq(cgroup_cores("one/membership", "one"), 1);
	ck_assert_int_eq(cgroup_memory("one/membership", "one"), 8192);
	ck_assert_int_eq(cgroup_cores("absent", "one"), INT64_MAX);
}
END_TEST

START_TEST(memory_high_counts_as_a_limit)
{
	put("high", "membership", "0::/a\n");
	put("high/a", "memory.max", "max\n");
	put("high/a", "memory.high", "2048\n");
	ck_assert_int_eq(cgroup_memory("high/membership", "high"), 2048);
}
END_TEST

START_TEST(slurm_gives_memory_by_the_node_the_cpu_or_the_gpu)
{
	clearenv();
	ck_assert_int_eq(slurm_memory(), INT64_MAX);
	setenv("SLURM_MEM_PER_NODE", "0", 1);
	ck_assert_int_eq(slurm_memory(), INT64_MAX);
	setenv("SLURM_MEM_PER_CPU", "100", 1);
	setenv("SLURM_CPUS_ON_NODE", "4", 1);
	ck_assert_int_eq(slurm_memory(), 400 << 20);
	setenv("SLURM_MEM_PER_NODE", "300", 1);
	ck_assert_int_eq(slurm_memory(), 300 << 20);
	setenv("SLURM_MEM_PER_GPU", "100", 1);
	setenv("SLURM_GPUS_ON_NODE", "2", 1);
	ck_assert_int_eq(slurm_memory(), 200 << 20);
}
END_TEST

UNIT_MAIN(memory_high_counts_as_a_limit, slurm_gives_memory_by_the_node_the_cpu_or_the_gpu,
	  the_tightest_ancestor_counts, version_1_has_a_tree_for_each_controller)
