#include "privacy.h"

#include "disk.h"
#include "parsers/lib/sniff.h"

#include <unistd.h>

static void note_file(struct tc_lineage *lineage, const struct tc_file *file)
{
	struct tc_lineage with = *lineage;

	tc_add_ancestor(&with, &file->info);
	/* A private note or key among public traces is no part of the results. */
	if (with.denied != lineage->denied && S_ISREG(file->info.st_mode) &&
	    (file->was_named || tc_sniff(file->path, NULL)))
		*lineage = with;
}

void note_privacy(const struct job *job)
{
	struct tc_lineage *const lineage = &job->tool->log.lineage;
	struct stat info;

	for (size_t i = 0; i < job->operands.count; i++)
		if (stat(job->operands.items[i], &info) == 0 && S_ISDIR(info.st_mode))
			tc_add_ancestor(lineage, &info);
	for (size_t i = 0; i < job->files.count; i++)
		note_file(lineage, &job->files.all[i]);
}

mode_t denied_in(const struct job *job, const char *folder)
{
	struct stat info;
	const bool gives_group = stat(folder, &info) == 0 && info.st_mode & S_ISGID;

	return tc_denied(&job->tool->log.lineage, gives_group ? info.st_gid : getegid());
}

static void deny(const char *path, mode_t denied)
{
	struct stat info;

	if (stat(path, &info) == 0 && info.st_mode & denied)
		chmod(path, info.st_mode & ALLPERMS & ~denied);
}

bool make_private_folders(const struct job *job, const char *cache)
{
	const bool is_new = access(job->settings->dir, F_OK) != 0;

	if (!make_folder(job->tool, cache))
		return false;
	const mode_t denied = denied_in(job, cache);

	umask(umask(0) | denied);
	deny(cache, denied);
	if (is_new)
		deny(job->settings->dir, denied);
	return true;
}
