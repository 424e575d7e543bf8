#include "machine.h"

#include "buf.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MEMBERSHIP "/proc/self/cgroup"
#define MOUNT "/sys/fs/cgroup"
#define UNLIMITED INT64_MAX
#define MOST_CPUS 8192

/* "max" and -1 are how a cgroup says that there is no limit. */
static int64_t limit_in(const char *text)
{
	const int64_t number = text ? strtoll(text, NULL, 10) : 0;

	return number > 0 ? number : UNLIMITED;
}

static int64_t read_limit(const char *folder, const char *name, bool second_word)
{
	struct tc_buf path = { 0 };
	char line[64] = "";

	tc_putf(&path, "%s/%s", folder, name);
	FILE *const file = fopen(tc_terminated(&path), "re");

	tc_buf_free(&path);
	if (!file)
		return UNLIMITED;
	const char *const text = fgets(line, sizeof(line), file);

	fclose(file);
	return limit_in(second_word ? strchr(line, ' ') : text);
}

static int64_t cores_in(const char *folder)
{
	const int64_t quota = TC_MIN(read_limit(folder, "cpu.max", false),
				     read_limit(folder, "cpu.cfs_quota_us", false));
	const int64_t period = TC_MIN(read_limit(folder, "cpu.max", true),
				      read_limit(folder, "cpu.cfs_period_us", false));

	return quota == UNLIMITED ? UNLIMITED : (quota - 1) / period + 1;
}

static int64_t memory_in(const char *folder)
{
	/* Above memory.high a process is not killed, but is slowed to a crawl. */
	static const char *const files[] = { "memory.max", "memory.high", "memory.limit_in_bytes" };
	int64_t least = UNLIMITED;

	for (size_t i = 0; i < TC_COUNT(files); i++) {
		const int64_t limit = read_limit(folder, files[i], false);

		least = TC_MIN(least, limit);
	}
	return least;
}

/* A line of `membership` is ID:CONTROLLERS:PATH. The limits of a cgroup's ancestors hold too. */
static int64_t tightest(const char *membership, const char *mount,
			int64_t (*limit_of)(const char *folder))
{
	FILE *const file = fopen(membership, "re");
	struct tc_buf folder = { 0 };
	int64_t least = UNLIMITED;
	char line[4096];

	while (file && fgets(line, sizeof(line), file)) {
		char *rest = line;

		strsep(&rest, ":");
		const char *const controllers = strsep(&rest, ":");
		char *const path = strsep(&rest, "\n");

		for (char *end = path ? strchr(path, 0) : NULL; end; end = strrchr(path, '/')) {
			*end = 0;
			folder.size = 0;
			tc_putf(&folder, "%s/%s%s", mount, controllers, path);
			const int64_t limit = limit_of(tc_terminated(&folder));

			least = TC_MIN(least, limit);
		}
	}
	if (file)
		fclose(file);
	tc_buf_free(&folder);
	return least;
}

int64_t cgroup_cores(const char *membership, const char *mount)
{
	return tightest(membership, mount, cores_in);
}

int64_t cgroup_memory(const char *membership, const char *mount)
{
	return tightest(membership, mount, memory_in);
}

int64_t usable_cores(void)
{
	cpu_set_t allowed[MOST_CPUS / CPU_SETSIZE];
	const char *const per_task = getenv("SLURM_CPUS_PER_TASK");
	const int64_t slurm = limit_in(per_task ? per_task : getenv("SLURM_CPUS_ON_NODE"));
	const int64_t cgroup = cgroup_cores(MEMBERSHIP, MOUNT);
	const int64_t affinity = sched_getaffinity(0, sizeof(allowed), allowed) == 0 ?
					 CPU_COUNT_S(sizeof(allowed), allowed) :
					 1;

	return TC_MIN(affinity, TC_MIN(slurm, cgroup));
}

/* Slurm counts MiB, and 0 is all there is. `units` names the variable that counts them, or is NULL.
 */
static int64_t slurm_grant(const char *per_unit, const char *units)
{
	const int64_t count = limit_in(units ? getenv(units) : NULL);
	int64_t mib, bytes;

	if (__builtin_mul_overflow(limit_in(getenv(per_unit)), count == UNLIMITED ? 1 : count,
				   &mib))
		return UNLIMITED;
	return __builtin_mul_overflow(mib, 1 << 20, &bytes) ? UNLIMITED : bytes;
}

/* Slurm may enforce its grant by polling, with no cgroup. */
int64_t slurm_memory(void)
{
	const int64_t by_node = slurm_grant("SLURM_MEM_PER_NODE", NULL);
	const int64_t by_cpu = slurm_grant("SLURM_MEM_PER_CPU", "SLURM_CPUS_ON_NODE");
	const int64_t by_gpu = slurm_grant("SLURM_MEM_PER_GPU", "SLURM_GPUS_ON_NODE");

	return TC_MIN(by_node, TC_MIN(by_cpu, by_gpu));
}

int64_t usable_memory(void)
{
	const int64_t physical = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
	const int64_t cgroup = cgroup_memory(MEMBERSHIP, MOUNT);
	const int64_t slurm = slurm_memory();

	return TC_MIN(physical, TC_MIN(cgroup, slurm));
}
