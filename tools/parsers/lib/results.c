#include "results.h"

#include <dirent.h>
#include <unistd.h>

static const struct {
	const char *start, *ending;
} names[TC_RESULTS] = {
	[TC_LAYERS] = { "layers", ".ndjson" },
	[TC_FUNCTIONS] = { "functions", ".ndjson" },
	[TC_IO] = { "io", ".ndjson" },
	[TC_FILES] = { "files", ".ndjson" },
	[TC_BANDWIDTH] = { "bandwidth", ".ndjson" },
	[TC_TIMELINE] = { "timeline", ".ndjson" },
	[TC_PROCESSES] = { "processes", ".ndjson" },
	[TC_EVIDENCE] = { "evidence", ".ndjson" },
	[TC_JOB] = { "job", ".ndjson" },
	[TC_WARNINGS] = { "warnings", ".ndjson" },
	[TC_FINDINGS] = { "findings", ".ndjson" },
	[TC_PATH_SUMS] = { "path", ".ndjson" },
	[TC_PAGE] = { "report", ".html" },
	[TC_TREE] = { "tree-", ".ndjson" },
	[TC_TOP] = { "top-", ".ndjson" },
	[TC_FLAME] = { "flame-", ".svg" },
};

const char *tc_partial_path(struct tc_buf *buf, const char *folder, enum tc_result result,
			    const char *measure)
{
	buf->size = 0;
	tc_putf(buf, "%s/%s%s", folder, names[result].start, measure ? measure : "");
	return tc_terminated(buf);
}

const char *tc_result_path(struct tc_buf *buf, const char *folder, enum tc_result result,
			   const char *measure)
{
	tc_partial_path(buf, folder, result, measure);
	tc_put(buf, tc_str_of(names[result].ending));
	return tc_terminated(buf);
}

enum tc_result tc_result_named(const char *name)
{
	enum tc_result result = 0;

	for (; result < TC_RESULTS; result++) {
		const struct tc_str start = tc_str_of(names[result].start);

		if (tc_starts(tc_str_of(name), start) &&
		    strcmp(result >= TC_TREE ? strchrnul(name, '.') : name + start.size,
			   names[result].ending) == 0)
			break;
	}
	return result;
}

bool tc_has_tree(const char *folder, const char *name)
{
	char *const measure = tc_strdup(tc_between(strchr(name, '-') + 1, strchr(name, '.')));
	struct tc_buf path = { 0 };
	const bool has = access(tc_result_path(&path, folder, TC_TREE, measure), F_OK) == 0;

	tc_free(measure);
	tc_buf_free(&path);
	return has;
}

static int is_tree(const struct dirent *entry)
{
	return strchr(entry->d_name, '.') ?
		       tc_result_named(entry->d_name) == TC_TREE :
		       tc_starts(tc_str_of(entry->d_name), tc_str_of(names[TC_TREE].start));
}

void tc_list_measures(struct tc_list *measures, const char *folder)
{
	struct dirent **entries = NULL;
	const int count = scandir(folder, &entries, is_tree, alphasort);

	for (int i = 0; i < count; tc_free(entries[i++])) {
		char *const measure = entries[i]->d_name + strlen(names[TC_TREE].start);

		*strchrnul(measure, '.') = 0;
		if (!tc_list_has(measures, measure))
			tc_list_add(measures, tc_str_of(measure));
	}
	tc_free(entries);
}
