#include "write.h"

#include <inttypes.h>

#define SECOND INT64_C(1000000000)
#define LATEST_START INT64_C(5000000000) /* seconds; any time_at can be added to it */
#define MAX_SLOTS 64
#define MAX_NAME 65536
#define JOB_NOTES 1024 /* the bytes of "key=value" lines in the job's record */
#define MAX_COMMAND 4096

enum packing { ZLIB, BZIP2, UNPACKED };

static const struct format {
	char version[8];
	size_t slots, lustre_slot;
	bool is_wide;	   /* it has 64 partial flags, and nanoseconds */
	bool counts_names; /* a name has a length, and no terminator */
} formats[] = {
	{ "3.00", 16, 6, .counts_names = true },   { "3.10", 16, .lustre_slot = 6 },
	{ "3.20", 16, .lustre_slot = 7 },	   { "3.21", 16, .lustre_slot = 7 },
	{ "3.41", MAX_SLOTS, 8, .is_wide = true },
};

static const struct {
	const char *name;
	uint32_t newest;
	void (*read)(struct log *log);
} modules[] = {
	[POSIX] = { "POSIX module", 4, read_counters },
	[MPIIO] = { "MPI-IO module", 3, read_counters },
	[LUSTRE] = { "Lustre module", 2, read_stripes },
	[STDIO] = { "STDIO module", 2, read_counters },
	[DXT_POSIX] = { "DXT_POSIX module", 2, read_segments },
	[DXT_MPIIO] = { "DXT_MPIIO module", 3, read_segments },
};

struct slot {
	struct extent extent;
	enum module module; /* MODULES for any that we do not read */
	uint32_t version;
	bool is_partial;
};

struct header {
	const struct format *format;
	struct extent job, names;
	struct slot slots[MAX_SLOTS]; /* those in use, by offset */
	size_t count;
};

static const struct format *find_format(struct log *log)
{
	struct tc_tool *const t = log->tool;
	const struct tc_str start = tc_peek(t->in, 16);

	if (tc_certain_format(start) != TC_DARSHAN) {
		tc_wrong_format(t->in);
		return NULL;
	}
	for (size_t i = 0; i < TC_COUNT(formats); i++)
		if (!strncmp(start.at, formats[i].version, sizeof(formats[i].version)))
			return &formats[i];
	tc_fail(t,
		"%s: its format is Darshan %.8s, and only 3.00 to 3.41 can be read: use darshan-parser",
		tc_file_name(t->in), start.at);
	return NULL;
}

static enum module module_in(const struct format *format, size_t slot)
{
	if (slot == 1 || slot == 2)
		return slot == 1 ? POSIX : MPIIO;
	if (slot < format->lustre_slot)
		return MODULES;
	return (enum module)TC_MIN(LUSTRE + slot - format->lustre_slot, MODULES);
}

static bool is_wanted(const struct log *log, enum module module)
{
	return module != MODULES && (module >= DXT_POSIX) == log->wants_calls;
}

static struct extent extent_at(struct region *r, const char *extents, size_t index)
{
	const int64_t offset = integer_at(r, extents, 2 * index);
	const int64_t size = integer_at(r, extents, 2 * index + 1);

	if (offset < 0 || size < 0)
		damaged(r, "a region lies outside the file");
	return (struct extent){ (uint64_t)offset, (uint64_t)size };
}

static int by_offset(const void *a, const void *b)
{
	const struct slot *const x = a, *const y = b;

	return TC_ORDER(x->extent.offset, y->extent.offset);
}

static bool read_header(struct log *log, struct header *h)
{
	struct region *const r = &log->region;
	const size_t slots = h->format->slots, extents_at = h->format->is_wide ? 32 : 24;
	const size_t versions_at = extents_at + 16 * (1 + slots), size = versions_at + 4 * slots;

	r->is_packed = r->is_cut = false;
	open_region(r, "header", (struct extent){ 0, size });
	const char *const bytes = take(r, size);

	if (!bytes)
		return false;
	if (bytes[16] == BZIP2)
		return tc_fail(
			log->tool,
			"%s: the log is compressed with bzip2: darshan-convert makes it zlib",
			tc_file_name(log->tool->in));
	if (bytes[16] != ZLIB && bytes[16] != UNPACKED)
		return damaged(r, "its compression is unknown");
	r->is_packed = bytes[16] == ZLIB;
	r->is_big_endian = !bytes[8];
	const uint64_t partial =
		h->format->is_wide ? (uint64_t)integer_at(r, bytes, 3) : u32_at(r, bytes, 5);

	h->names = extent_at(r, bytes + extents_at, 0);
	for (size_t i = 0; i < slots; i++) {
		h->slots[h->count] =
			(struct slot){ extent_at(r, bytes + extents_at, 1 + i),
				       module_in(h->format, i), u32_at(r, bytes + versions_at, i),
				       partial >> i & 1 };
		h->count += h->slots[h->count].extent.size > 0;
	}
	qsort(h->slots, h->count, sizeof(*h->slots), by_offset);
	const uint64_t next = h->names.size ? h->names.offset : h->slots[0].extent.offset;

	h->job = (struct extent){ size, h->names.size || h->count ? next - TC_MIN(next, size) :
								    TO_THE_END };
	return tc_ok(log->tool);
}

/* -1 if it is no time. */
static int64_t job_time(int64_t seconds, int64_t ns)
{
	return seconds >= 0 && seconds < LATEST_START && ns >= 0 && ns < SECOND ?
		       seconds * SECOND + ns :
		       -1;
}

/* The command's first word, less its folder. Its arguments may be secrets. */
static struct tc_str program_in(struct tc_str command)
{
	size_t start = 0, end = 0;

	for (; end < command.size && (uint8_t)command.at[end] > ' '; end++)
		start = command.at[end] == '/' ? end + 1 : start;
	return tc_between(command.at + start, command.at + end);
}

static void write_job(struct log *log, int64_t id, int64_t run_time, struct tc_str program)
{
	struct tc_output *const out = &log->tool->out;

	begin_record(log, TC_STR("\"event\""), TC_STR("\"job\""), NULL);
	tc_key_time(out, TS, log->start);
	const size_t args = begin_args(log);

	put_time_arg(log, "run_time", run_time);
	put_arg(log, "ranks", log->ranks);
	put_arg(log, "job_id", id);
	if (log->is_partial)
		TC_PUT(&out->buf, ",\"partial\":true");
	if (program.size) {
		tc_put_key(&out->buf, "program");
		tc_put_string(&out->buf, program);
	}
	end_record(log, args);
	tc_note_event(-1, -1, program, log->job_hash, log->start);
}

static void read_job(struct log *log, const struct format *format)
{
	struct region *const r = &log->region;
	const size_t integers = format->is_wide ? 7 : 5;
	const char *const job = take(r, 8 * integers + JOB_NOTES);
	int64_t end;

	if (!job)
		return;
	if (format->is_wide) {
		log->start = job_time(integer_at(r, job, 1), integer_at(r, job, 2));
		end = job_time(integer_at(r, job, 3), integer_at(r, job, 4));
	} else { /* Darshan counts both the first second and the last */
		log->start = job_time(integer_at(r, job, 1), 0);
		end = job_time(integer_at(r, job, 2), 0);
		end += end >= log->start ? SECOND : 0;
	}
	const int64_t id = integer_at(r, job, integers - 1);
	const struct tc_str spoiler = TC_STR("lib_ver=3.2.0\n");

	log->ranks = integer_at(r, job, integers - 2);
	log->job_hash = tc_mix(tc_mix(0, (uint64_t)id), (uint64_t)end);
	log->has_wrong_sizes = memmem(job + 8 * integers, JOB_NOTES, spoiler.at, spoiler.size);
	const struct tc_str command = peek(r, MAX_COMMAND);

	if (log->start < 0 || log->ranks < 1)
		damaged(r, "it has no start, or no ranks");
	else if (!log->wants_calls && tc_ok(log->tool))
		write_job(log, id, end - log->start, program_in(command));
	tc_mark_understood(log->tool->in);
}

/* The size of the name that comes next, which may be more than is left. */
static size_t name_size(struct region *r, const struct format *format)
{
	if (format->counts_names) {
		const char *const size = take(r, 4);

		return size ? u32_at(r, size, 0) : 0;
	}
	const struct tc_str next = peek(r, MAX_NAME + 1);

	return strnlen(next.at, next.size) + 1;
}

static void read_name(struct log *log, const struct format *format)
{
	struct region *const r = &log->region;
	const char *const start = take(r, 8);

	if (!start)
		return;
	const int64_t id = integer_at(r, start, 0);
	const size_t size = name_size(r, format);

	if (size > MAX_NAME) {
		damaged(r, "a name is longer than any path");
		return;
	}
	const char *const name = take(r, size);

	if (!name)
		return;
	log->scratch.size = 0;
	tc_put_string(&log->scratch, (struct tc_str){ name, strnlen(name, size) });
	*TC_MAP_AT(&log->files, TC_BYTES(id)) = tc_intern(&log->names, tc_content(&log->scratch));
}

struct subject subject_of(struct log *log, const char *record)
{
	const int64_t id = integer_at(&log->region, record, 0);
	const int64_t rank = integer_at(&log->region, record, 1);
	const uint32_t *const name = TC_MAP_FIND(&log->files, TC_BYTES(id));

	if (name)
		return (struct subject){ id, rank, tc_interned(&log->names, *name) };
	tc_mend(log->tool, "called a file that has no name by its id");
	log->scratch.size = 0;
	tc_putf(&log->scratch, "\"<%" PRIu64 ">\"", (uint64_t)id);
	return (struct subject){ id, rank, tc_content(&log->scratch) };
}

static void read_module(struct log *log, const struct slot *slot)
{
	const char *const name = modules[slot->module].name;

	if (!slot->version || slot->version > modules[slot->module].newest) {
		tc_skip(log->tool,
			"its %s has version %" PRIu32 ", and only 1 to %" PRIu32 " can be read",
			name, slot->version, modules[slot->module].newest);
		return;
	}
	if (slot->is_partial)
		tc_warn_of_file(
			log->tool,
			"its %s is partial, since Darshan ran out of room: its totals are lower bounds",
			name);
	log->module = slot->module;
	log->version = slot->version;
	while (has_more(&log->region))
		modules[slot->module].read(log);
}

void read_log(struct log *log)
{
	struct region *const r = &log->region;
	struct header h = { .format = find_format(log) };
	bool has_wanted = false;

	if (!h.format || !read_header(log, &h))
		return;
	log->is_partial = false;
	for (size_t i = 0; i < h.count; i++)
		log->is_partial |= h.slots[i].is_partial && is_wanted(log, h.slots[i].module);
	open_region(r, "job record", h.job);
	read_job(log, h.format);
	close_region(r);
	if (h.names.size) {
		open_region(r, "names", h.names);
		while (has_more(r))
			read_name(log, h.format);
		close_region(r);
	}
	for (const struct slot *s = h.slots; s < h.slots + h.count && !r->is_cut; s++) {
		open_region(r, s->module == MODULES ? "other modules" : modules[s->module].name,
			    s->extent);
		if (is_wanted(log, s->module) && tc_ok(log->tool)) {
			has_wanted = true;
			read_module(log, s);
		}
		close_region(r);
	}
	if (log->wants_calls && !has_wanted && !r->is_cut && tc_ok(log->tool))
		tc_warn_of_file(log->tool,
				"it has no calls: run the job with DXT_ENABLE_IO_TRACE=1");
	if (tc_peek(log->tool->in, 1).size)
		tc_skip(log->tool,
			"more bytes follow the log's end: logs cannot be joined with cat");
}

void free_log(struct log *log)
{
	TC_MAP_FREE(&log->files);
	tc_intern_free(&log->names);
	tc_buf_free(&log->scratch);
	tc_buf_free(&log->region.bytes);
	log->region.used = 0;
}
