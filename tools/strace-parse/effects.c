#include "effects.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

/* Linux's values on most CPUs, for -X raw. */
#define APPEND_BIT 02000
#define CLOEXEC_BIT 02000000
#define RANGE_CLOEXEC_BIT 4
#define WRITE_APPENDS_BIT 0x10
#define WRITE_STAYS_BIT 0x20
#define LONGEST_PATH 4096

enum command {
	DUPLICATE = 0,
	SET_DESCRIPTOR_FLAGS = 2,
	SET_FILE_FLAGS = 4,
	DUPLICATE_UNTIL_EXEC = 0x406,
	KEEP_ON_EXEC = 0x5450,
	CLOSE_ON_EXEC = 0x5451
};

/* The loader maps every library, so a log that shows none of that was filtered with -e. */
static bool may_hide_seeks(const struct files *files)
{
	return files->saw_loader && !files->saw_seek_or_map;
}

static bool has_position(struct tc_str file)
{
	return file.size && !TAKE(&file, "pipe:") && !TAKE(&file, "socket:") &&
	       !TAKE(&file, "anon_inode:") && (!TAKE(&file, "/dev/") || TAKE(&file, "shm/"));
}

static void follow_open(struct files *files, struct descriptors *table,
			const struct signature *signature, const struct line *line,
			struct access *access)
{
	struct tc_str remark = line->remark, flags = line->args;
	const struct tc_str resolved = take_file(&remark);

	if (resolved.size)
		access->file = plain_file(resolved, &files->name);
	note_opened(&files->fifos, access->file);
	if (files->opens_fifo)
		note_fifo(&files->fifos, access->file);
	files->opens_fifo = false;
	access->file = spell_if_fifo(&files->fifos, access->file, &files->fifo);
	skip_arguments(&flags, signature->subject == FOLDER_AND_PATH ? 2 : 1);
	struct open_file *const file =
		open_descriptor(table, line->result, access->file,
				has_flag(flags, TC_STR("O_CLOEXEC"), CLOEXEC_BIT));

	file->appends = has_flag(flags, TC_STR("O_APPEND"), APPEND_BIT);
	file->position = has_position(access->file) ? 0 : UNKNOWN;
	files->saw_loader |= TC_IS(access->file, "/etc/ld.so.cache");
	access->fd = line->result;
}

/* _llseek returns 0, and has the position in its third argument. */
static void follow_seek(struct descriptors *table, const struct signature *signature,
			const struct line *line, const struct access *access)
{
	struct open_file *const known = find_descriptor(table, access->fd);
	struct tc_str rest = line->args;
	int64_t position = line->result;

	if (access->fd == UNKNOWN || (access->file.size && !has_position(access->file)))
		return;
	if (signature->call.position == TC_SEEKS) {
		skip_arguments(&rest, 2);
		position = TAKE(&rest, "[") ? number_in(rest) : UNKNOWN;
	}
	(known ? known : open_descriptor(table, access->fd, access->file, false))->position =
		position;
}

/* Moves a descriptor's position on, and gives what it was. */
static int64_t advance(const struct descriptors *table, int64_t fd, int64_t size, bool writes)
{
	struct open_file *const file = find_descriptor(table, fd);

	if (!file || file->position < 0)
		return UNKNOWN;
	const int64_t start = writes && file->appends ? UNKNOWN : file->position;

	if (start == UNKNOWN || __builtin_add_overflow(start, size, &file->position))
		file->position = UNKNOWN;
	return start;
}

/* An end of a copy has its offset as [N], or NULL for the descriptor's position. */
static int64_t offset_of_copy(const struct descriptors *table, struct tc_str *rest, int64_t size,
			      bool writes)
{
	const int64_t fd = take_descriptor(rest).fd;

	skip_arguments(rest, 1);
	struct tc_str offset = *rest;

	skip_arguments(rest, 1);
	return TAKE(&offset, "[") ? number_in(offset) : advance(table, fd, size, writes);
}

/* preadv2 and pwritev2 end with flags, and take -1 for the position. An append ignores either. */
static int64_t follow_positioned(const struct descriptors *table, const struct line *line,
				 int64_t fd, bool writes)
{
	struct open_file *const file = find_descriptor(table, fd);
	struct tc_str args = line->args;
	const struct tc_str flags =
		tc_ends(line->name, TC_STR("v2")) ? cut_last_argument(&args) : PADDED("");
	const int64_t offset = number_in(cut_last_argument(&args));
	const bool appends =
		writes &&
		(file && file->appends ? !has_flag(flags, TC_STR("RWF_NOAPPEND"), WRITE_STAYS_BIT) :
					 has_flag(flags, TC_STR("RWF_APPEND"), WRITE_APPENDS_BIT));

	if (appends && offset == -1 && file)
		file->position = UNKNOWN;
	return appends ? UNKNOWN : offset;
}

static int64_t follow_transfer(const struct files *files, const struct descriptors *table,
			       const struct signature *signature, const struct line *line,
			       int64_t fd)
{
	const bool writes = signature->call.op == TC_OP_WRITE;
	struct tc_str args = line->args;
	int64_t offset;

	if (signature->call.position == TC_HAS_OFFSET) {
		offset = follow_positioned(table, line, fd, writes);
		if (offset != -1)
			return offset;
	}
	if (signature->effect == SPLICES) {
		offset = offset_of_copy(table, &args, line->result, false);
		offset_of_copy(table, &args, line->result, true);
	} else {
		offset = advance(table, fd, line->result, writes);
	}
	if (signature->effect == SENDS_FILE) {
		skip_arguments(&args, 1);
		offset_of_copy(table, &args, line->result, false);
	}
	return may_hide_seeks(files) ? UNKNOWN : offset;
}

int64_t lock_command(struct tc_str args)
{
	static const struct constant commands[] = { { "F_SETLKW", TC_SETLKW },
						    { "F_SETLKW64", TC_SETLKW64 },
						    { "F_OFD_SETLKW", TC_OFD_SETLKW },
						    { "LOCK_SH", LOCK_SH },
						    { "LOCK_EX", LOCK_EX },
						    { "LOCK_NB", LOCK_NB },
						    { 0 } };
	static const struct constant types[] = { { "F_UNLCK", F_UNLCK }, { 0 } };

	skip_arguments(&args, 1);
	const int64_t command = constant_in(args, commands);

	skip_arguments(&args, 1);
	return TAKE(&args, "{l_type=") && constant_in(args, types) == F_UNLCK ? UNKNOWN : command;
}

static void follow_control(struct descriptors *table, const struct line *line, int64_t fd)
{
	static const struct constant of_fcntl[] = { { "F_DUPFD", DUPLICATE },
						    { "F_DUPFD_CLOEXEC", DUPLICATE_UNTIL_EXEC },
						    { "F_SETFD", SET_DESCRIPTOR_FLAGS },
						    { "F_SETFL", SET_FILE_FLAGS },
						    { 0 } };
	static const struct constant of_ioctl[] = { { "FIOCLEX", CLOSE_ON_EXEC },
						    { "FIONCLEX", KEEP_ON_EXEC },
						    { 0 } };
	struct open_file *const known = find_descriptor(table, fd);
	const bool is_ioctl = TC_IS(line->name, "ioctl");
	struct tc_str rest = line->args;

	skip_arguments(&rest, 1);
	const int64_t command = constant_in(rest, is_ioctl ? of_ioctl : of_fcntl);

	if (is_ioctl) {
		if (command == CLOSE_ON_EXEC || command == KEEP_ON_EXEC)
			close_on_exec(table, fd, fd, command == CLOSE_ON_EXEC);
		return;
	}
	skip_plain_arguments(&rest, 1);
	if (command == DUPLICATE || command == DUPLICATE_UNTIL_EXEC)
		duplicate_descriptor(table, fd, line->result, command == DUPLICATE_UNTIL_EXEC);
	else if (command == SET_DESCRIPTOR_FLAGS)
		close_on_exec(table, fd, fd, has_flag(rest, TC_STR("FD_CLOEXEC"), 1));
	else if (command == SET_FILE_FLAGS && known)
		known->appends = has_flag(rest, TC_STR("O_APPEND"), APPEND_BIT);
}

static void follow_close_range(struct descriptors *table, struct tc_str args)
{
	const bool is_deferred =
		has_flag(cut_last_argument(&args), TC_STR("_CLOEXEC"), RANGE_CLOEXEC_BIT);
	const int64_t least = take_descriptor(&args).fd;

	skip_arguments(&args, 1);
	const int64_t given = take_descriptor(&args).fd, most = given < 0 ? INT64_MAX : given;

	if (is_deferred)
		close_on_exec(table, least, most, true);
	else if (least >= 0)
		close_descriptors(table, least, most);
}

/* Without -y the inode is unknown, so pipes and sockets are counted instead: pipe:[#1]. */
static struct tc_str name_for(struct files *files, enum effect effect, const struct line *line)
{
	struct tc_str args = line->args, kind = line->name;

	files->path.size = 0;
	if (TC_IS(kind, "memfd_create")) {
		TC_PUT(&files->path, "/memfd:");
		tc_put(&files->path, unescaped(take_string(&args), &files->folder));
		return tc_content(&files->path);
	}
	if (effect == MAKES_OTHER) {
		kind = take_until(&kind, '_');
		kind.size -= kind.size && tc_is_digit(end_of(kind)[-1]);
		TC_PUT(&files->path, "anon_inode:[");
		tc_put(&files->path, kind);
	} else {
		tc_put(&files->path,
		       effect == MAKES_PIPE ? TC_STR("pipe:[#") : TC_STR("socket:[#"));
		tc_put_int(&files->path, ++files->unnamed);
	}
	tc_put_char(&files->path, ']');
	return tc_content(&files->path);
}

/* The flags are the last argument, or a part of a socket's type. */
static bool asks_close_on_exec(enum effect effect, struct tc_str args)
{
	struct tc_str type = args;

	skip_plain_arguments(&type, 1);
	return FIND(args, "_CLOEXEC") ||
	       (effect != MAKES_PIPE && effect != MAKES_OTHER &&
		has_flag(type, TC_STR("_CLOEXEC"), CLOEXEC_BIT)) ||
	       has_flag(cut_last_argument(&args), TC_STR("_CLOEXEC"), CLOEXEC_BIT);
}

static void follow_creation(struct files *files, struct descriptors *table, enum effect effect,
			    const struct line *line)
{
	const bool closes_on_exec = asks_close_on_exec(effect, line->args);
	struct tc_str rest = line->remark;
	struct mention made[2] = { { line->result, take_file(&rest) }, { UNKNOWN, rest } };

	if (effect == MAKES_PIPE || effect == MAKES_SOCKETS) {
		rest = line->args;
		skip_arguments(&rest, effect == MAKES_PIPE ? 0 : 3);
		TAKE(&rest, "[");
		made[0] = take_descriptor(&rest);
		skip_arguments(&rest, 1);
		made[1] = take_descriptor(&rest);
	}
	const struct tc_str unnamed =
		made[0].file.size ? made[0].file : name_for(files, effect, line);

	for (size_t i = 0; i < TC_COUNT(made) && made[i].fd >= 0; i++)
		open_descriptor(table, made[i].fd,
				made[i].file.size ? plain_file(made[i].file, &files->folder) :
						    unnamed,
				closes_on_exec);
}

static void follow_fifo(struct files *files, const struct descriptors *table,
			const struct access *access)
{
	struct open_file *const known = find_descriptor(table, access->fd);

	note_fifo(&files->fifos, access->file);
	if (known)
		known->position = UNKNOWN;
}

/* Without -y, only an fstat tells that an inherited descriptor is no file. */
static void follow_stat(struct files *files, struct descriptors *table, const struct line *line,
			struct access *access)
{
	static const char terminal[] = "rdev=makedev(0x88, ";
	const int64_t type = type_in_stat(line->args);

	if (access->file.size || access->fd == UNKNOWN) {
		if (type == S_IFIFO)
			follow_fifo(files, table, access);
		return;
	}
	const char *const device = find(line->args, tc_str_of(terminal));

	if (type == S_IFIFO) {
		access->file = PADDED("pipe:[]");
	} else if (type == S_IFSOCK) {
		access->file = PADDED(TC_SOME_SOCKET);
	} else if (device) {
		const int64_t minor =
			number_in(tc_between(device + strlen(terminal), end_of(line->args)));

		hold(&files->name, TC_STR("/dev/pts/"));
		tc_put_int(&files->name, TC_MAX(minor, 0));
		access->file = tc_content(&files->name);
	} else {
		return;
	}
	open_descriptor(table, access->fd, access->file, false);
}

/* Steps up are taken, so that the name of a folder does not grow with each visit. */
static void change_folder(struct files *files, struct descriptors *table, struct tc_str path)
{
	struct tc_buf *const folder = &table->folder;
	struct tc_str rest = hold(&files->path, path);

	folder->size = 0;
	if (TAKE(&rest, "/"))
		tc_put_char(folder, '/');
	for (; rest.size; TAKE(&rest, "/")) {
		const struct tc_str step = take_until(&rest, '/');

		if (TC_IS(step, "..") && folder->size && !tc_ends(tc_content(folder), step)) {
			const char *const slash = memrchr(folder->at, '/', folder->size);

			tc_commit(folder, !slash ? folder->at : slash + (slash == folder->at));
		} else if (step.size && !TC_IS(step, ".")) {
			if (folder->size && !TC_IS(tc_content(folder), "/"))
				tc_put_char(folder, '/');
			tc_put(folder, step);
		}
	}
	if (folder->size > LONGEST_PATH)
		folder->size = 0;
}

static void follow_effect(struct files *files, struct descriptors *table, enum effect effect,
			  const struct line *line, struct access *access)
{
	struct tc_str args = line->args;

	switch (effect) {
	case CLOSES_RANGE:
		follow_close_range(table, args);
		break;
	case DUPLICATES:
		access->file = hold(&files->name, access->file);
		duplicate_descriptor(table, access->fd, line->result,
				     TC_IS(line->name, "dup3") &&
					     has_flag(cut_last_argument(&args), TC_STR("O_CLOEXEC"),
						      CLOEXEC_BIT));
		break;
	case CONTROLS:
		follow_control(table, line, access->fd);
		break;
	case MAKES_PIPE:
	case MAKES_SOCKET:
	case MAKES_SOCKETS:
	case MAKES_OTHER:
		follow_creation(files, table, effect, line);
		break;
	case STATS:
		follow_stat(files, table, line, access);
		break;
	case MAKES_NODE:
		skip_arguments(&args, TC_IS(line->name, "mknodat") ? 2 : 1);
		if (type_in(args) == S_IFIFO)
			follow_fifo(files, table, access);
		break;
	case UNLINKS:
		note_unlinked(&files->fifos, access->file);
		break;
	case MAPS:
		files->saw_seek_or_map = true;
		break;
	case CHANGES_FOLDER:
		access->file = hold(&files->name, access->file);
		change_folder(files, table, access->file);
		break;
	case TELLS_FOLDER:
		hold(&table->folder, unescaped(take_string(&args), &files->path));
		break;
	default:
		break;
	}
}

void end_access(struct files *files, struct descriptors *table, const struct signature *signature,
		const struct line *line, struct access *access)
{
	if (!succeeded(line))
		return;
	switch (signature->call.position) {
	case TC_OPENS:
		follow_open(files, table, signature, line, access);
		break;
	case TC_SEEKS:
	case TC_SEEKS_TO_RESULT:
		files->saw_seek_or_map = true;
		follow_seek(table, signature, line, access);
		break;
	case TC_USES_POSITION:
	case TC_HAS_OFFSET:
		access->offset = follow_transfer(files, table, signature, line, access->fd);
		break;
	default:
		follow_effect(files, table, signature->effect, line, access);
	}
}
