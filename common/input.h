/* Reads a run's files one after another, unpacked, as lines or as bytes. All text is padded. */
#ifndef TC_INPUT_H
#define TC_INPUT_H

#include "log.h"
#include "stream.h"

#define TC_MAX_LINE ((size_t)64 << 20)
#define TC_SAMPLE_SIZE 4096

/* The codes of the warnings that count a file's losses. */
#define TC_SKIPPED "skipped"
#define TC_DROPPED "dropped"

struct tc_input;

/* What a parser's reader needs to know of traces. tools/parsers/lib has the one instance. */
struct tc_sifter {
	/* Adds the traces among these files and folders. Fails if one of them is `output_path`. */
	void (*list_traces)(struct tc_log *log, char *const *paths, size_t count,
			    const char *output_path, struct tc_list *traces);
	/* What to do with a file that starts so, if it is not for `tool`; else NULL. */
	const char *(*advise)(const char *tool, struct tc_str start, bool only_if_certain);
};

struct tc_input_settings {
	const struct tc_sifter *sifter;		 /* NULL unless the tool is a parser */
	bool strict, salvage, source, no_source; /* the options of those names */
	bool shows_progress;
	const char *output_path; /* of -o, or NULL */
	int output_fd; /* if this file is also an input, what the run adds to it is not read */
	/* Called before a wait for input, and again with `is_idle` if the wait goes on. Or NULL. */
	void (*on_wait)(void *context, bool is_idle);
	void *context;
};

struct tc_input *tc_input_new(struct tc_log *log, const struct tc_input_settings *settings);
void tc_input_free(struct tc_input *in);

/* Sets the files to read; none means stdin. */
bool tc_input_use(struct tc_input *in, char *const *paths, size_t count);
/* Those files, with folders expanded. */
const struct tc_list *tc_input_paths(const struct tc_input *in);
/* False after the last file, or after a failure. */
bool tc_input_next_file(struct tc_input *in);
/* Ends the current file early. A file with skipped lines and none understood is a failure. */
void tc_input_end_file(struct tc_input *in);

/* The current file. */
const char *tc_file_name(const struct tc_input *in);	 /* "stdin" for that */
size_t tc_file_number(const struct tc_input *in);	 /* from 1 */
struct tc_str tc_file_sample(const struct tc_input *in); /* its start, to tell its format by */
struct tc_str tc_file_source(const struct tc_input *in); /* the field `source` as JSON, or empty */
bool tc_file_is_live(const struct tc_input *in);	 /* a pipe or the like */

/* For tc_tell: a message about the current file, or about its current line if it has lines. */
struct tc_message tc_in_file(const struct tc_input *in, enum tc_level level);
struct tc_message tc_at_line(const struct tc_input *in, enum tc_level level);

/* The next line, blank ones too, less its line end. It is valid until the next read. */
bool tc_input_next_line(struct tc_input *in, struct tc_str *line);
uint64_t tc_line_number(const struct tc_input *in);
/* Whether that line had no newline. */
bool tc_line_is_cut(const struct tc_input *in);

/* The bytes that have been read but not consumed. They are valid until the next read. */
struct tc_str tc_unread(const struct tc_input *in);
/* Takes `size` of them, and adds `lines` to the line number. */
void tc_consume(struct tc_input *in, size_t size, uint64_t lines);
/* How many of the file's unpacked bytes have been consumed. */
int64_t tc_consumed(const struct tc_input *in);
/* Adds to the unread bytes. False at the file's end. More than TC_MAX_LINE of them is a failure. */
bool tc_read_more(struct tc_input *in);
/* Reads ahead in a file that is not live. Damage is reported only when reading gets there. */
struct tc_str tc_peek_quietly(struct tc_input *in, size_t size);
/* Whether more input, or the end, comes within this time. */
bool tc_input_comes_within(struct tc_input *in, int milliseconds);
/* Sends the rest of the file through one more decoder. */
void tc_decode_rest(struct tc_input *in, struct tc_stream *(*decoder)(struct tc_stream *below));

/* Goes on with a regular file that holds a copy of the current one, from its start. */
void tc_replace_file(struct tc_input *in, int fd, int64_t size);
/*
 * Reads the current file from its start once more, until tc_end_preview returns to where it was.
 * Meanwhile skipped lines and damage are not reported. False for a live file.
 */
bool tc_start_preview(struct tc_input *in);
void tc_end_preview(struct tc_input *in);

/* For tc_skip and tc_mend. Faults with the same `kind` share one warning. */
void tc_input_skip(struct tc_input *in, const char *why);
void tc_input_mend(struct tc_input *in, const char *kind, const char *what);
/* The tracer says that it dropped events, which is no error. One warning gives the file's total. */
void tc_note_dropped(struct tc_input *in, uint64_t count);
void tc_mark_understood(struct tc_input *in);
bool tc_is_understood(const struct tc_input *in);
/* Fails because the current file is of another format, and says which tool reads it. */
bool tc_wrong_format(struct tc_input *in);

#endif
