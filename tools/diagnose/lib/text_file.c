#include "text_file.h"

#include <errno.h>

void tc_write_text_file(struct tc_tool *t, const char *path, struct tc_str text)
{
	struct tc_replacement file;

	if (!tc_ok(t))
		return;
	if (tc_replacement_open(&file, path)) {
		if (!tc_write_all(file.fd, text))
			tc_fail(t, "cannot write %s: %s", path, strerror(errno));
		if (!file.old.st_mode)
			file.fresh.st_mode &= ~tc_denied(&t->log.lineage, file.fresh.st_gid);
		if (tc_replacement_finish(&file, tc_ok(t)))
			return;
	}
	tc_fail(t, "cannot write %s: %s", path, strerror(errno));
}
