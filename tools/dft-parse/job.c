#include "job.h"

#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define OWN_CATEGORY "\"dftra" /* as much of it as tc_find_any takes */
#define LONGEST_OWN_LINE ((size_t)1 << 20)
/* In the list of --job, the facts stand between two of these. No path and no fact is empty. */
#define BORDER ((struct tc_str){ "\0\0", 2 })

struct search {
	struct facts *facts;
	struct tc_input *in;
	struct tc_scanner scanner;
	struct threads threads;
};

static void search_line(struct search *s, struct tc_str line)
{
	struct tc_record record;
	struct event event;

	line = tc_trim(line);
	line.size -= tc_ends(line, TC_STR(","));
	if (!tc_scan(&s->scanner, line, &record))
		return;
	start_event(&event, &record, false);
	if (event.phase != 'M' && !is_own_event(&record, TC_STR("\"end\"")))
		return;
	const tc_field host =
		TC_IS(tc_get(&record, NAME), "\"HH\"") ? ARG_VALUE : host_field_of(&event);

	event.thread = threads_find(&s->threads, tc_get(&record, PID), tc_get(&record, TID),
				    tc_get(&record, host));
	facts_note(s->facts, &s->threads, &event);
	facts_note_hash(s->facts, &record);
}

static void search_lines(struct search *s, struct tc_str lines)
{
	static const char *const needle = OWN_CATEGORY;
	const char *const end = lines.at + lines.size;

	for (const char *at = lines.at; (at = tc_find_any(tc_between(at, end), &needle, 1));) {
		const char *const before = memrchr(lines.at, '\n', (size_t)(at - lines.at));
		const char *const after = memchr(at, '\n', (size_t)(end - at));

		at = after ? after : end;
		search_line(s, tc_between(before ? before : lines.at, at));
	}
}

/* A pipe cannot be read twice. Damage is left for the pass that writes the file's records. */
static void search_file(struct search *s, char *path)
{
	struct stat info;

	if (strcmp(path, "-") == 0 || access(path, R_OK) != 0 || stat(path, &info) != 0 ||
	    !S_ISREG(info.st_mode) || !info.st_size || !tc_input_use(s->in, &path, 1) ||
	    !tc_input_next_file(s->in) || !tc_start_preview(s->in))
		return;
	do {
		const struct tc_str text = tc_unread(s->in);
		const char *const last = text.size ? memrchr(text.at, '\n', text.size) : NULL;

		if (last) {
			search_lines(s, tc_between(text.at, last));
			tc_consume(s->in, (size_t)(last - text.at) + 1, 0);
		} else if (text.size > LONGEST_OWN_LINE) {
			tc_consume(s->in, text.size, 0);
		}
	} while (tc_read_more(s->in));
	search_lines(s, tc_unread(s->in));
	threads_free(&s->threads);
}

static void search_files(struct job *job, char *const *paths, size_t count)
{
	const struct tc_input_settings settings = { .output_fd = -1 };
	struct search s = { .facts = &job->whole, .in = tc_input_new(&job->tool->log, &settings) };

	job->whole.is_unordered = true;
	event_want_fields(&s.scanner);
	for (size_t i = 0; i < count; i++)
		search_file(&s, paths[i]);
	tc_input_free(s.in);
	tc_scanner_free(&s.scanner);
}

static bool read_all(int fd, struct tc_buf *text)
{
	ssize_t size;

	while ((size = read(fd, tc_room(text, TC_BLOCK_SIZE), TC_BLOCK_SIZE)) > 0)
		text->size += (size_t)size;
	return size == 0;
}

/* Searches the listed files, and adds the facts to the list in place of any that were cut short. */
static bool complete_list(struct job *job, int fd, struct tc_str listed, bool is_locked)
{
	struct tc_list paths = { 0 };
	struct tc_buf text = { 0 };

	for (struct tc_str rest = listed, path; tc_next_piece(&rest, 0, &path);)
		tc_list_add(&paths, path);
	search_files(job, paths.items, paths.count);
	tc_put(&text, BORDER);
	facts_save(&job->whole, &text);
	tc_put(&text, BORDER);
	const bool ok =
		!is_locked || !tc_ok(job->tool) ||
		(ftruncate(fd, (off_t)listed.size) == 0 && tc_write_all(fd, tc_content(&text)));

	tc_list_free(&paths);
	tc_buf_free(&text);
	return ok;
}

/* The runs that share a list take turns, so that only the first of them searches. */
static bool use_list(struct job *job, int fd, struct tc_buf *text)
{
	const bool is_locked = flock(fd, LOCK_EX) == 0; /* not every file system can */

	if (!read_all(fd, text))
		return false;
	const char *const end = text->at + text->size;
	const char *const border = memmem(text->at, text->size, BORDER.at, BORDER.size);

	if (!border)
		return complete_list(job, fd, tc_content(text), is_locked);
	const char *facts = border;

	while (facts < end && !*facts)
		facts++;
	if (facts == end || !tc_ends(tc_content(text), BORDER))
		return complete_list(job, fd, tc_between(text->at, border), is_locked);
	facts_load(&job->whole, tc_between(facts, end));
	return true;
}

static void search_listed_files(struct job *job)
{
	const int fd = open(job->list, O_RDWR | O_APPEND | O_CLOEXEC);
	struct tc_buf text = { 0 };

	if (fd < 0 || !use_list(job, fd, &text))
		tc_fail(job->tool, "%s: %s", job->list, strerror(errno));
	tc_tell(&job->tool->log, (struct tc_message){ .level = TC_REMARK, .code = TC_SEARCHED_JOB },
		"looked for names, units, ranks or ends in the job's other files");
	if (fd >= 0)
		close(fd);
	tc_buf_free(&text);
}

static void search(struct job *job)
{
	const struct tc_list *const inputs = tc_input_paths(job->tool->in);

	job->is_searched = true;
	if (job->list)
		search_listed_files(job);
	else if (job->apart)
		search_files(job, &inputs->items[tc_file_number(job->tool->in) - 1], 1);
	else
		search_files(job, inputs->items, inputs->count);
}

struct tc_str job_fact(struct job *job, enum fact fact, struct subject subject)
{
	const struct tc_str value = facts_get(&job->so_far, fact, subject);

	return value.size ? value : job_search(job, fact, subject);
}

__attribute__((noinline)) struct tc_str job_search(struct job *job, enum fact fact,
						   struct subject subject)
{
	if (!job->is_searched)
		search(job);
	return facts_get(&job->whole, fact, subject);
}

struct tc_str job_inherited(struct job *job, const struct threads *threads, uint32_t thread,
			    enum fact fact)
{
	const struct process *const process = process_of(threads, thread);

	if (process->introduced)
		return TC_STR("");
	if (process->goes_on)
		return job_fact(job, fact, subject_of(threads, thread));
	return process->host ? facts_get(&job->so_far, fact, subject_of(threads, thread)) :
			       TC_STR("");
}

/*
 * Whether the process must have been introduced elsewhere. Before DFTracer numbered its phases, a
 * forked child wrote to its parent's file without an introduction; and at first no process had one.
 */
static bool goes_on(const struct metadata *metadata, const struct event *event)
{
	const struct tc_record *const record = event->record;
	const struct trace *const trace = metadata_trace(metadata);

	if (event->is_chrome || is_datacrumbs_python(event) || !tc_has(record, PID) ||
	    process_of(&metadata->threads, event->thread)->introduced)
		return false;
	if (tc_is_digit(*tc_get(record, PH).at))
		return true;
	return (trace->goes_on || !trace->has_introduction) &&
	       (tc_has(record, ARG_HHASH) || (tc_has(record, ID) && !tc_has(record, ARGS)));
}

__attribute__((noinline)) void job_meet_process(struct job *job, struct metadata *metadata,
						const struct event *event)
{
	struct threads *const threads = &metadata->threads;
	struct process *const process = process_of(threads, event->thread);

	process->goes_on = goes_on(metadata, event);
	metadata_trace(metadata)->goes_on |= process->goes_on;
	if (!process->host)
		process->declared_host = threads_add_text(
			threads,
			tc_unquoted(job_inherited(job, threads, event->thread, HOST_OF_PID)));
	if (process->has_unit)
		return;
	const struct tc_str unit = job_inherited(job, threads, event->thread, TIME_UNIT);

	if (unit.size)
		metadata_set_unit(metadata, job->tool, process, unit);
}

void job_forget_file(struct job *job)
{
	facts_free(&job->so_far);
	if (!job->list) {
		facts_free(&job->whole);
		job->is_searched = false;
	}
}

void job_free(struct job *job)
{
	facts_free(&job->so_far);
	facts_free(&job->whole);
}
