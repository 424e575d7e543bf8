#include "files.h"

/* Linux's value on most CPUs, for -X raw. */
#define ANONYMOUS_BIT 0x20

static struct tc_str file_of(struct tc_buf *scratch, const struct descriptors *table,
			     struct mention mention)
{
	if (mention.file.size)
		return plain_file(mention.file, scratch);
	if (mention.fd == WORKING_FOLDER)
		return tc_content(&table->folder);
	struct open_file *const known = find_descriptor(table, mention.fd);

	return known ? name_of(known) : mention.file;
}

static struct tc_str join(struct files *files, struct tc_str folder, struct tc_str path)
{
	while (path.size > 2 && TAKE(&path, "./"))
		continue;
	if (!folder.size || !path.size || path.at[0] == '/')
		return path;
	hold(&files->name, folder);
	if (!TC_IS(path, ".") && !TC_IS(path, "./")) {
		if (!tc_ends(folder, TC_STR("/")))
			tc_put_char(&files->name, '/');
		tc_put(&files->name, path);
	}
	return tc_content(&files->name);
}

struct access access_by_descriptor(struct files *files, const struct descriptors *table,
				   struct mention mention)
{
	struct tc_str file = file_of(&files->name, table, mention);

	if (TC_UNLIKELY(files->fifos.by_path.keys.count))
		file = spell_if_fifo(&files->fifos, file, &files->fifo);
	return (struct access){ mention.fd >= 0 ? mention.fd : UNKNOWN, UNKNOWN, file };
}

struct tc_str other_end(struct files *files, const struct descriptors *table, enum effect effect,
			struct tc_str args)
{
	skip_arguments(&args, effect == SPLICES ? 2 : 1);
	const struct tc_str file = file_of(&files->path, table, take_descriptor(&args));

	return spell_if_fifo(&files->fifos, file, &files->other);
}

static struct access access_by_path(struct files *files, struct descriptors *table,
				    enum subject subject, struct tc_str args)
{
	struct mention from = { WORKING_FOLDER, first(args, 0) };

	if (subject == FOLDER_AND_PATH) {
		from = take_descriptor(&args);
		skip_arguments(&args, 1);
	}
	if (from.fd == WORKING_FOLDER && from.file.size) {
		if (!tc_equal_padded(from.file, tc_content(&table->folder)))
			hold(&table->folder, unescaped(from.file, &files->folder));
		from.file.size = 0;
	}
	const struct tc_str path = unescaped(take_string(&args), &files->path);

	if (!path.size && from.fd != WORKING_FOLDER)
		return access_by_descriptor(files, table, from);
	return (struct access){ UNKNOWN, UNKNOWN,
				join(files, file_of(&files->folder, table, from), path) };
}

/* An anonymous mapping ignores its descriptor, for which some programs pass 0. */
static struct access access_by_mapping(struct files *files, const struct descriptors *table,
				       struct tc_str args)
{
	skip_plain_arguments(&args, 3);
	const struct tc_str flags = args;

	skip_plain_arguments(&args, 1);
	const struct mention mention = take_descriptor(&args);

	if (mention.fd < 0 || has_flag(flags, TC_STR("MAP_ANONYMOUS"), ANONYMOUS_BIT))
		return (struct access){ UNKNOWN, UNKNOWN, first(args, 0) };
	return access_by_descriptor(files, table, mention);
}

struct access begin_access(struct files *files, struct descriptors *table,
			   const struct signature *signature, struct tc_str args)
{
	if (!signature->subject)
		return (struct access){ UNKNOWN, UNKNOWN, first(args, 0) };
	if (signature->effect == MAPS)
		return access_by_mapping(files, table, args);
	if (signature->skipped)
		skip_arguments(&args, signature->skipped);
	if (signature->subject != DESCRIPTOR)
		return access_by_path(files, table, signature->subject, args);
	struct access access = access_by_descriptor(files, table, take_descriptor(&args));

	if (signature->call.is_socket && !access.file.size)
		access.file = PADDED(TC_SOME_SOCKET);
	if (signature->call.position == TC_CLOSES) {
		access.file = hold(&files->name, access.file);
		close_descriptors(table, access.fd, access.fd);
	}
	return access;
}

void free_files(struct files *files)
{
	tc_buf_free(&files->name);
	tc_buf_free(&files->path);
	tc_buf_free(&files->folder);
	tc_buf_free(&files->fifo);
	tc_buf_free(&files->other);
	TC_MAP_FREE(&files->fifos.by_path);
}
