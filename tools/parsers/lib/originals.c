#include "originals.h"

#include "overlap.h"

#include <sys/mman.h>
#include <unistd.h>

/* Flags, choices and names may say how to read. Other options name files or shape the output. */
static void pass_on(pipecmd *parser, const struct tc_option *option)
{
	if (option->type == TC_FLAG && *(const bool *)option->target) {
		pipecmd_argf(parser, "--%s", option->name);
	} else if (option->type == TC_TEXT && strcmp(option->argument, "NAME") == 0) {
		const char *const name = *(const char **)option->target;

		if (name)
			pipecmd_argf(parser, "--%s=%s", option->name, name);
	} else if (option->type == TC_CHOICE) {
		struct tc_str rest = tc_str_of(option->argument), word;

		for (int32_t i = 0; tc_next_piece(&rest, '|', &word); i++)
			if (i == *(const int32_t *)option->target)
				pipecmd_argf(parser, "--%s=%.*s", option->name, TC_SHOW(word));
	}
}

/* A pipe can be read only once, so it is not listed. */
static bool list_regular(const struct tc_files *files, FILE *list)
{
	for (const struct tc_file *file = files->all; file < files->all + files->count; file++)
		if (S_ISREG(file->info.st_mode))
			fwrite(file->path, 1, strlen(file->path) + 1, list);
	return fseek(list, 0, SEEK_SET) == 0 && !ferror(list);
}

static bool take_fingerprints(const struct tc_tool *t, FILE *list, FILE *ledger)
{
	pipecmd *const parser =
		pipecmd_new_args("/proc/self/exe", "--files0-from=/dev/stdin", "--fingerprints=-",
				 "--output=/dev/null", t->salvage ? "--salvage" : NULL, NULL);

	for (const struct tc_option *option = t->spec->options; option && option->name; option++)
		pass_on(parser, option);
	pipecmd_discard_err(parser, 1);
	pipeline *const pass = pipeline_new_commands(parser, NULL);

	pipeline_want_in(pass, dup(fileno(list)));
	pipeline_want_out(pass, dup(fileno(ledger)));
	return pipeline_run(pass) == 0;
}

static void drop_copies(struct tc_files *files, struct tc_accounts *accounts)
{
	TC_MAP(struct tc_overlap) by_path = { 0 };
	size_t kept = 0;

	tc_sort_accounts(accounts);
	struct tc_overlap *const overlaps = tc_find_overlaps(accounts, TC_COMPARING_MEMORY);

	for (size_t i = 0; i < accounts->count; i++)
		*TC_MAP_AT(&by_path, tc_str_of(accounts->all[i].path)) = overlaps[i];
	for (size_t i = 0; i < files->count; i++) {
		char *const path = files->all[i].path;
		const struct tc_overlap *const overlap = TC_MAP_AT(&by_path, tc_str_of(path));

		if (overlap->kind == TC_COPY) {
			tc_leave_out_copy(files, path, accounts->all[overlap->other].path, overlap);
			tc_free(path);
		} else {
			files->all[kept++] = files->all[i];
		}
	}
	files->count = kept;
	TC_MAP_FREE(&by_path);
	tc_free(overlaps);
}

/* Where each file gets an output of its own, nothing counts twice. */
static bool converts_each(const struct tc_spec *spec)
{
	for (const struct tc_option *option = spec->options; option && option->name; option++)
		if (strcmp(option->name, "output-dir") == 0)
			return *(const char **)option->target;
	return false;
}

void tc_keep_originals(const struct tc_tool *t, struct tc_files *files)
{
	if (converts_each(t->spec))
		return;
	FILE *const list = tmpfile(), *const ledger = tmpfile();

	if (list && ledger && list_regular(files, list) && take_fingerprints(t, list, ledger)) {
		const struct tc_str mapped = tc_map_ledger(fileno(ledger));
		struct tc_accounts accounts = { 0 };

		if (tc_read_ledger(&accounts, mapped))
			drop_copies(files, &accounts);
		tc_free(accounts.all);
		if (mapped.size)
			munmap((void *)mapped.at, mapped.size);
	}
	if (list)
		fclose(list);
	if (ledger)
		fclose(ledger);
}
