/* Files, directories and stdin, unpacked and cut into lines. */
#ifndef TC_INPUT_H
#define TC_INPUT_H

#include "options.h"

#include <pipeline.h>

#define TC_MAX_LINE ((size_t)64 << 20)
#define TC_MAX_DECODERS 4

struct tc_input {
	const char *at, *end; /* read but not yet used; padded. A parser may advance `at`. */
	const char *name;     /* of the current file, as given; "stdin" for that */
	uint64_t line;	      /* the number of the last line taken from it */
	bool unterminated;    /* that line had no newline */
	struct tc_buf source; /* the name as a JSON string if a parser is to add it, else empty */
	struct tc_list paths; /* all files, with directories expanded */
	size_t opened;	      /* how many of them so far */

	/* A file with skipped lines and nothing understood is an error. tc_end sets this too. */
	bool file_understood;
	bool file_skipped;
	uint64_t skipped;

	struct tc_buf buf, sample; /* the sample is the file's start, to tell its format by */
	int fd, file_fd;	   /* what is read, and the file behind any decoders */
	bool is_stream, ended;
	int64_t file_size, decoded_size, progress_due;
	bool progress_shown;
	pipeline *decoders[TC_MAX_DECODERS];
	const char *decoder_names[TC_MAX_DECODERS];
	size_t decoder_count;
};

/* Sets the files to read; none means stdin. tc_open does this for the command line's. */
bool tc_read_from(struct tc_tool *t, char *const *paths, size_t count);
/* Opens the next file. False after the last, or after a failure. */
bool tc_next_file(struct tc_tool *t);
/* The current file's next line, blank ones too, less its CRLF; padded; valid until the next read.
 */
bool tc_next_line(struct tc_tool *t, struct tc_str *line);
/* Extends in.at..in.end, which may move. False at the file's end. Holds TC_MAX_LINE at most. */
bool tc_read_more(struct tc_tool *t);
/* Sends the rest of the file, from in.at, through `command`, and reads what that writes instead. */
bool tc_decode_with(struct tc_tool *t, pipecmd *command, const char *name);
/* Fails because the current file is of another format, and says which tool reads it. */
bool tc_wrong_format(struct tc_tool *t);

/* Whether PATH has the program. */
bool tc_have_program(const char *name);

/* Within common/. */
void tc_close_input(struct tc_tool *t);
void tc_hide_progress(struct tc_tool *t);
bool tc_start_decoders(struct tc_tool *t);
void tc_stop_decoders(struct tc_tool *t, bool check);
const char *tc_format_advice(struct tc_str sample, const char *reader);

#endif
