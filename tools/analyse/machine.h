/* How much of the machine this process may use, by its affinity, its cgroups and Slurm. */
#ifndef MACHINE_H
#define MACHINE_H

#include <stdint.h>

int64_t usable_cores(void);
int64_t usable_memory(void);
/* The cores that the cgroups listed in the file `membership` allow, with `mount` for
 * /sys/fs/cgroup. */
int64_t cgroup_cores(const char *membership, const char *mount);
int64_t cgroup_memory(const char *membership, const char *mount);
int64_t slurm_memory(void);

#endif
