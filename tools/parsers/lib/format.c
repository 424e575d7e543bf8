#include "format.h"

#include "colours.h"
#include "number.h"
#include "text.h"

#include <fnmatch.h>
#include <regex.h>

#define PPROF_START 32
#define TAR_MAGIC_AT 257
#define HAS(text, literal) (memmem((text).at, (text).size, literal, sizeof(literal) - 1) != NULL)

/* Which lines must match a pattern. Only FIRST heeds a comment. */
enum poll { FIRST, FIRST_OR_HALF, HALF };

static bool has_at(struct tc_str text, size_t offset, struct tc_str magic)
{
	return text.size >= offset &&
	       tc_starts(tc_between(text.at + offset, text.at + text.size), magic);
}

/* Its lowest 32 bits. */
static uint32_t take_varint(struct tc_str text, size_t *at)
{
	uint32_t number = 0;
	uint8_t byte = 0x80;

	for (size_t shift = 0; byte & 0x80 && *at < text.size; shift += 7) {
		byte = (uint8_t)text.at[(*at)++];
		number |= shift < 32 ? (uint32_t)(byte & 0x7f) << shift : 0;
	}
	return number;
}

/* An XSpace starts with a plane: perhaps its id, and then a name such as "/host:CPU". */
static bool is_xplane(struct tc_str text)
{
	size_t at = 1;

	take_varint(text, &at);
	if (has_at(text, at, TC_STR("\x08"))) {
		at++;
		take_varint(text, &at);
	}
	return tc_starts(text, TC_STR("\n")) && has_at(text, at, TC_STR("\x12")) &&
	       (has_at(text, at + 2, TC_STR("/host:")) || has_at(text, at + 2, TC_STR("/device:")));
}

/* A Perfetto trace is a run of packets, each the byte 0x0a, a size and a protobuf message. */
static bool is_perfetto(struct tc_str text)
{
	size_t at = 0, packets = 0;

	for (; at < text.size && packets < 3; packets++) {
		if (text.at[at++] != '\n')
			return false;
		const uint32_t size = take_varint(text, &at);

		/* pprof starts alike, but its messages begin with a number in field 1 or 2. */
		if (size && at < text.size && (text.at[at] == 0x08 || text.at[at] == 0x10))
			return false;
		at += size;
	}
	return (packets > 1 || at == text.size || text.size == TC_SAMPLE_SIZE) &&
	       tc_has_control_bytes(text);
}

/* A profile is a run of fields with these tags, and soon has a byte that text does not. */
static bool is_pprof(struct tc_str text)
{
	static const char tags[] =
		"\x0a\x12\x1a\x22\x2a\x32\x38\x40\x48\x50\x5a\x60\x68\x6a\x70\x78";
	size_t at = 0;

	for (size_t fields = 0; at < text.size && fields < 4; fields++) {
		const char tag = text.at[at++];
		const uint32_t number = take_varint(text, &at);

		if (!memchr(tags, tag, sizeof(tags) - 1))
			return false;
		at += tag & 2 ? number : 0;
	}
	return tc_has_control_bytes((struct tc_str){ text.at, TC_MIN(text.size, PPROF_START) });
}

/* Whether the text ends within a list of whole numbers that has this key. */
static bool ends_in_list(struct tc_str text, struct tc_str key)
{
	while (text.size && strchr("0123456789-,:[ \t\r\n", text.at[text.size - 1]))
		text.size--;
	return tc_ends(text, key);
}

/* A long list of samples may come before the nodes. */
static bool is_cpuprofile(struct tc_str text)
{
	return tc_starts(tc_trim(text), TC_STR("{")) && !HAS(text, "\"traceEvents\"") &&
	       !HAS(text, "\"args\":") &&
	       ((HAS(text, "\"callFrame\"") && HAS(text, "\"nodes\"")) ||
		(HAS(text, "\"head\"") && HAS(text, "\"functionName\"")) ||
		HAS(text, "\"timeDeltas\"") ||
		(!HAS(text, "}") && ends_in_list(text, TC_STR("\"samples\""))));
}

static bool is_trace_dat(struct tc_str text)
{
	return tc_starts(text, TC_STR("\x17\x08\x44tracing"));
}

static bool is_perf_data(struct tc_str text)
{
	return tc_starts(text, TC_STR("PERFILE2"));
}

/* After its version comes the number 6567223, in either byte order. */
static bool is_darshan(struct tc_str text)
{
	return has_at(text, 8, TC_STR("75d\0\0\0\0\0")) || has_at(text, 8, TC_STR("\0\0\0\0\0d57"));
}

static bool is_nsys_report(struct tc_str text)
{
	return tc_starts(text, TC_STR("NVIDIA Tegra Profiler Report"));
}

static bool is_nsight_export(struct tc_str text)
{
	return tc_starts(text, TC_STR(TC_SQLITE_MAGIC)) && HAS(text, "TABLE StringIds");
}

static bool is_tar(struct tc_str text)
{
	return has_at(text, TAR_MAGIC_AT, TC_STR("ustar"));
}

static bool is_zip(struct tc_str text)
{
	return tc_starts(text, TC_STR("PK\3\4"));
}

/* Of our own records, only those with a kind can have a phase. */
static bool is_records(struct tc_str text)
{
	const char *const newline = memchr(text.at, '\n', text.size);

	return newline && tc_starts(text, TC_STR("{\"")) &&
	       tc_ends(tc_trim(tc_between(text.at, newline)), TC_STR("}")) &&
	       !HAS(text, "\"traceEvents\"") &&
	       (!HAS(text, "\"ph\"") || HAS(text, "\n{\"kind\":\"") ||
		tc_starts(text, TC_STR("{\"kind\":\"")));
}

static bool is_timeline(struct tc_str text)
{
	return HAS(text, "\"writer\":\"tc-timeline\"");
}

/*
 * Notes and pages may quote an event. A later file of a split trace may start in the middle of one.
 */
static bool is_chrome_json(struct tc_str text)
{
	const struct tc_str start = tc_trim(text);
	const bool is_json = tc_starts(start, TC_STR("{")) || tc_starts(start, TC_STR("[")) ||
			     (HAS(text, "\n{\"") && !strchr("<#", *start.at));

	return is_json && (HAS(text, "\"ph\"") || HAS(text, "\"traceEvents\""));
}

static bool is_dftracer(struct tc_str text)
{
	return is_chrome_json(text) && !HAS(text, "\"traceEvents\"") &&
	       (HAS(text, "\"hhash\"") || HAS(text, "\"hostname\"") || HAS(text, "\"dftracer\""));
}

/* Whether the line is a stack, a blank and a number. */
static bool is_counted(struct tc_str line, bool *has_callers)
{
	size_t size = line.size;
	tc_wide count;

	while (size && line.at[size - 1] != ' ' && line.at[size - 1] != '\t')
		size--;
	const struct tc_str stack = tc_trim((struct tc_str){ line.at, size });
	struct tc_str number = tc_between(line.at + size, line.at + line.size);
	const char *const semicolon = memchr(stack.at, ';', stack.size);

	number.size -= tc_ends(number, TC_STR("."));
	if (!stack.size || strchr(":=", stack.at[stack.size - 1]) ||
	    !tc_parse_wide(number, 0, &count))
		return false;
	*has_callers |= semicolon && semicolon[1] != ' ';
	return true;
}

/* Any text whose lines end in numbers would pass for folded stacks, so one must have a caller. */
static bool is_folded(struct tc_str text)
{
	const bool is_all = text.size < TC_SAMPLE_SIZE;
	size_t lines = 0, counted = 0;
	bool has_callers = false;
	struct tc_str line = text;

	while (tc_next_piece(&text, '\n', &line) && (text.size || is_all)) {
		if (tc_trim(line).size && line.at[0] != '#') {
			lines++;
			counted += is_counted(tc_trim(line), &has_callers);
		}
	}
	if (!lines) /* one stack may be longer than the sample */
		return !is_all && !tc_has_control_bytes(line) && memchr(line.at, ';', line.size) &&
		       !strchr("#<{[", line.at[0]);
	return has_callers && 2 * counted >= lines;
}

static bool matches(const regex_t *pattern, struct tc_str line)
{
	char *const copy = tc_strdup(line);
	const bool found = regexec(pattern, copy, 0, NULL, 0) == 0;

	tc_free(copy);
	return found;
}

static bool lines_match(struct tc_str text, const char *source, enum poll poll)
{
	size_t lines = 0, matched = 0;
	regex_t pattern;

	if (!source || regcomp(&pattern, source, REG_EXTENDED | REG_NOSUB))
		return false;
	for (struct tc_str line; tc_next_piece(&text, '\n', &line);) {
		if (!tc_trim(line).size || (poll != FIRST && line.at[0] == '#'))
			continue;
		matched += matches(&pattern, line);
		if (++lines == 1 && poll != HALF && (matched || poll == FIRST))
			break;
	}
	regfree(&pattern);
	return matched && 2 * matched >= lines;
}

#define STRACE_BODY                                                                                \
	"[a-z_][a-z0-9_]*\\(.*(\\) += (-?[0-9]|\\?)|<(unfinished|detached) \\.\\.\\.>)|"           \
	"<\\.\\.\\. [a-z0-9_]+ resumed>|--- (\\{si_signo=)?SIG|\\+\\+\\+ (exited|killed)"

/* With colours or any prefix. A note may quote one such line, so it takes half of them. */
static bool is_dressed_strace(struct tc_str text)
{
	struct tc_buf scratch = { 0 };
	const bool fits =
		lines_match(tc_uncoloured(text, &scratch),
			    "(^|[]: \t|>-])(" STRACE_BODY "|> .*\\[0x[0-9a-f]+\\])", HALF);

	tc_buf_free(&scratch);
	return fits;
}

#define READ_BY(what, parser) "it looks like " what ", which " parser " reads"
#define ARCHIVE "it is an archive of files: unpack it first"
#define FILTER(name) .program = (name), .option = "--all"
#define WAITS .program = "tc-waits", .option = "--states", .digest = "--digest"

/* The first that fits is the one. */
static const struct tc_format_plan plans[] = {
	[TC_TRACE_DAT] = { "it is trace-cmd's binary format: run trace-cmd report FILE | tc-ftrace-parse",
			   .fits = is_trace_dat },
	[TC_PERF_DATA] = { "it is perf's binary format: run perf script -i FILE | tc-stack-parse",
			   .fits = is_perf_data },
	[TC_DARSHAN] = { READ_BY("a Darshan log", "tc-darshan-parse"),
			 { { .program = "tc-darshan-parse" } },
			 .fits = is_darshan,
			 .names = "*.darshan" },
	[TC_NSYS_REPORT] = { "it is a report of Nsight Systems: run nsys export --type sqlite FILE, and tc-nsight-parse reads the export",
			     .fits = is_nsys_report },
	[TC_XPLANE] = { "it is the binary profile of JAX or TensorFlow: tc-dft-parse reads the *.trace.json.gz that is exported from it",
			.fits = is_xplane },
	[TC_PERFETTO] = { READ_BY("a Perfetto trace", "tc-perfetto-parse"),
			  { { .program = "tc-perfetto-parse", .takes_memory = true }, { WAITS } },
			  .fits = is_perfetto,
			  .names = "*.@(pftrace|perfetto-trace)" },
	[TC_CPUPROFILE] = { READ_BY("a V8 .cpuprofile", "tc-stack-parse"),
			    { { .program = "tc-stack-parse" } },
			    .fits = is_cpuprofile,
			    .names = "*.cpuprofile" },
	[TC_TAR] = { ARCHIVE, .fits = is_tar },
	[TC_ZIP] = { ARCHIVE, .fits = is_zip },
	[TC_PPROF] = { READ_BY("a pprof profile", "tc-stack-parse"),
		       { { .program = "tc-stack-parse" } },
		       .fits = is_pprof,
		       .names = "*.pprof" },
	[TC_RECORDS] = { "it looks like records already, which tc-hierarchy, tc-groupby and tc-table read",
			 .fits = is_records },
	[TC_TIMELINE_JSON] = { READ_BY("a timeline from tc-timeline", "tc-dft-parse"),
			       { { .program = "tc-dft-parse" } },
			       .has_parts = true,
			       .fits = is_timeline },
	[TC_DFTRACER] = { READ_BY("a DFTracer trace", "tc-dft-parse"),
			  { { .program = "tc-dft-parse" } },
			  .has_parts = true,
			  .may_be_dealt = true,
			  .fits = is_dftracer,
			  .names = "*.pfw" },
	[TC_CHROME_JSON] = { READ_BY("a DFTracer or Chrome trace", "tc-dft-parse"),
			     { { .program = "tc-dft-parse" },
			       { FILTER("tc-gpu"), .takes_memory = true, .lists_fields = true } },
			     .has_parts = true,
			     .fits = is_chrome_json,
			     .opening = "{",
			     .later = "\"traceEvents\"",
			     .names = "*.pt.trace.json" },
	[TC_FTRACE_TEXT] = { READ_BY("an ftrace or systrace trace", "tc-ftrace-parse"),
			     { { .program = "tc-ftrace-parse" }, { WAITS, .lists_fields = true } },
			     .first_line =
				     "^(# tracer:|TRACE:|capturing trace|cpus=[0-9]+\r?$|version = [0-9]\r?$|CPU [0-9]+ is empty)",
			     .lines =
				     "-[0-9]+ .*(\\[[0-9]{3}\\]| [0-9]+[.dDX][^ ]{3,}) .*[0-9](us.)?: |\\| +([^ ]+\\(\\)|\\})|^ => |^CPU:[0-9]+ \\[LOST",
			     .opening = "<",
			     .later = "class=\"trace-data\"|linuxPerfData = \"",
			     .names = "*.@(ftrace|systrace|atrace|ctrace)" },
	[TC_LOCK_LOG] = { READ_BY("a lock log", "tc-mutrace-bucket"),
			  { { .program = "tc-mutrace-bucket", .option = "--spans" } },
			  .lines = "^([0-9]+ ){3,4}(0x[0-9a-f]+|\\(nil\\)) [0-9]+" },
	[TC_STACK_TEXT] = { READ_BY("sampled stacks", "tc-stack-parse"),
			    { { .program = "tc-stack-parse" } },
			    .fits = is_folded,
			    .first_line = "^(# ========\r?$|process [0-9]+:\")",
			    .lines =
				    "^(\t *[0-9a-f]+ |[ \t]*[0-9a-f]{4,} [^=]* \\([^ ]*\\)\r?$)|^ *[^ ].* [0-9]+(/[0-9]+)? +(\\[[0-9]+\\] +)?[0-9]+\\.[0-9]{6,}: ",
			    .names = "?(*[-_.])@(folded|collapsed)?(.txt)" },
	{ READ_BY("a log of strace", "tc-strace-parse"),
	  { { .program = "tc-strace-parse" },
	    { FILTER("tc-critical-path"), .takes_memory = true, .lists_fields = true } },
	  .comes_in_sets = true,
	  .may_be_dealt = true,
	  .fits = is_dressed_strace,
	  .first_line = "^(strace: )?Process [0-9]+ attached",
	  .lines =
		  "^(\\[pid +[0-9]+(<.*>)?\\] |[0-9]+(<.*>)? +)? *([0-9:.]+ )?(\\(\\+ *[0-9.]+\\) )?(\\[[ 0-9a-f?]+\\] )*"
		  "(" STRACE_BODY ")|^ > .*\\[0x[0-9a-f]+\\]",
	  .after_output = "execve(|strace: Process |) = 0 <|) = -1 E|\"..., |<unfinished ...>",
	  .names = "*.strace" },
	{ READ_BY("an export of Nsight Systems", "tc-nsight-parse"),
	  { { .program = "tc-nsight-parse" },
	    { FILTER("tc-gpu"), .takes_memory = true, .lists_fields = true } },
	  .fits = is_nsight_export,
	  .opening = TC_SQLITE_MAGIC,
	  .later = "TABLE StringIds|TABLE \"StringIds\"|TABLE CUPTI_ACTIVITY_KIND_" },
};

const struct tc_format_plan *tc_format_plan(enum tc_format format)
{
	return format < TC_COUNT(plans) ? &plans[format] : NULL;
}

enum tc_format tc_certain_format(struct tc_str start)
{
	start.size = TC_MIN(start.size, TC_SAMPLE_SIZE);
	for (enum tc_format format = TC_TRACE_DAT; start.size && format < TC_TAR; format++)
		if (plans[format].fits(start))
			return format;
	return TC_OTHER_FORMAT;
}

enum tc_format tc_likely_format(struct tc_str start)
{
	start.size = TC_MIN(start.size, TC_SAMPLE_SIZE);
	for (enum tc_format format = TC_TRACE_DAT; start.size && format < TC_COUNT(plans);
	     format++) {
		const struct tc_format_plan *const plan = &plans[format];

		if ((plan->fits && plan->fits(start)) ||
		    lines_match(start, plan->first_line, FIRST) ||
		    lines_match(start, plan->lines, FIRST_OR_HALF))
			return format;
	}
	return TC_OTHER_FORMAT;
}

struct tc_str tc_unpacked_name(const char *path)
{
	static const char *const endings[] = { ".gz", ".zst", ".xz", ".bz2" };
	struct tc_str name = tc_str_of(path);

	for (size_t i = 0; i < TC_COUNT(endings); i++)
		if (tc_ends(name, tc_str_of(endings[i])))
			name.size -= strlen(endings[i]);
	return name;
}

bool tc_is_named(const char *path, const char *pattern)
{
	const char *const slash = strrchr(path, '/');
	char *const name = tc_strdup(tc_unpacked_name(slash ? slash + 1 : path));
	const bool fits = fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;

	tc_free(name);
	return fits;
}

enum tc_format tc_format_by_name(const char *path)
{
	for (enum tc_format format = 0; format < TC_COUNT(plans); format++)
		if (plans[format].names && tc_is_named(path, plans[format].names))
			return format;
	return TC_OTHER_FORMAT;
}
