#include "names.h"

#include "text.h"

/* Ranges may each have a name of their own, so the cache starts again at this size. */
#define MOST_IDS 100000
/* A shorter number, as in cuMemAlloc_v2, is part of the function's name. */
#define VERSION_DIGITS 4

void open_names(struct names *n, struct database *d)
{
	*n = (struct names){ d, .lookup = select_from(d, "StringIds", "value id", "WHERE id = ?") };
}

static void forget_ids(struct names *n)
{
	TC_MAP_FREE(&n->by_id);
	tc_intern_free(&n->known);
}

void close_names(struct names *n)
{
	sqlite3_finalize(n->lookup);
	forget_ids(n);
	TC_MAP_FOR (model, &n->models)
		tc_buf_free(model);
	TC_MAP_FREE(&n->models);
	tc_buf_free(&n->json);
}

static struct tc_str without_version(struct tc_str call)
{
	struct tc_str stem = call;

	while (stem.size && tc_is_digit(stem.at[stem.size - 1]))
		stem.size--;
	if (call.size - stem.size < VERSION_DIGITS || !tc_ends(stem, TC_STR("_v")))
		return call;
	return (struct tc_str){ stem.at, stem.size - strlen("_v") };
}

/* What PyTorch appends would make each name unique. */
static struct tc_str without_numbering(struct tc_str range)
{
	static const char *const marks[] = { ", op_id = ", ", seq = ", ", seq=", ", stashed seq",
					     ", sizes = " };
	const char *const end = range.at + range.size;

	for (const char *at = range.at; (at = memchr(at, ',', (size_t)(end - at))); at++)
		for (size_t i = 0; i < TC_COUNT(marks); i++)
			if (tc_starts(tc_between(at, end), tc_str_of(marks[i])))
				return tc_between(range.at, at);
	return range;
}

struct tc_str name_from_text(struct names *n, struct tc_str text, enum naming naming)
{
	n->json.size = 0;
	tc_put_string(&n->json, naming == AS_CALL  ? without_version(text) :
				naming == AS_RANGE ? without_numbering(text) :
						     text);
	return tc_content(&n->json);
}

struct tc_str name_from_id(struct names *n, int64_t id, enum naming naming)
{
	const int64_t key[] = { id, naming };

	if (!n->lookup)
		return TC_STR("");
	if (n->by_id.keys.count == MOST_IDS)
		forget_ids(n);
	uint32_t *const number = TC_MAP_AT(&n->by_id, TC_BYTES(key));

	if (n->by_id.is_new) {
		sqlite3_reset(n->lookup);
		sqlite3_stmt_status(n->lookup, SQLITE_STMTSTATUS_FULLSCAN_STEP, true);
		sqlite3_bind_int64(n->lookup, 1, id);
		*number = TC_NONE;
		if (next_row(n->database, n->lookup))
			*number = tc_intern(&n->known,
					    name_from_text(n, text_at(n->lookup, 0), naming));
	}
	return *number == TC_NONE ? TC_STR("") : tc_interned(&n->known, *number);
}

static const char *memory_name(int64_t kind)
{
	static const char *const kinds[] = { "Pageable", "Pinned",	  "Device",	   "Array",
					     "Managed",	 "Device Static", "Managed Static" };

	return (uint64_t)kind < TC_COUNT(kinds) ? kinds[kind] : "Unknown";
}

struct tc_str name_of_copy(struct names *n, int64_t direction, int64_t from, int64_t to)
{
	/* The last three move unified memory. */
	static const char *const directions[] = { "Unknown", "HtoD", "DtoH", "HtoA", "AtoH",
						  "AtoA",    "AtoD", "DtoA", "DtoD", "HtoH",
						  "PtoP",    "HtoD", "DtoH", "DtoD" };

	n->json.size = 0;
	tc_putf(&n->json, "\"Memcpy %s (%s -> %s)\"",
		directions[(uint64_t)direction < TC_COUNT(directions) ? direction : 0],
		memory_name(from), memory_name(to));
	return tc_content(&n->json);
}

struct tc_str name_of_set(struct names *n, int64_t memory)
{
	n->json.size = 0;
	tc_putf(&n->json, "\"Memset (%s)\"", memory_name(memory));
	return tc_content(&n->json);
}

/* Each process numbers the GPUs that it sees in its own way. -1 if the export does not say how. */
static int64_t gpu_of(struct database *d, int64_t pid, int64_t device)
{
	sqlite3_stmt *const rows =
		select_from(d, "TARGET_INFO_CUDA_DEVICE", "?gpuId ?pid ?cudaId", "");
	int64_t gpu = -1;

	while (gpu < 0 && next_row(d, rows))
		if (sqlite3_column_int64(rows, 1) == pid && sqlite3_column_int64(rows, 2) == device)
			gpu = sqlite3_column_int64(rows, 0);
	sqlite3_finalize(rows);
	return gpu;
}

/* A GPU that could be any of the machine's has a model only if they all have the same. */
static void put_model(struct tc_buf *json, struct database *d, int64_t gpu)
{
	sqlite3_stmt *const rows = select_from(d, "TARGET_INFO_GPU", "?id ?name", "");
	struct tc_intern models = { 0 };

	while (next_row(d, rows))
		if (gpu < 0 || sqlite3_column_int64(rows, 0) == gpu)
			tc_intern(&models, text_at(rows, 1));
	if (models.count == 1 && tc_interned(&models, 0).size)
		tc_put_string(json, tc_interned(&models, 0));
	tc_intern_free(&models);
	sqlite3_finalize(rows);
}

struct tc_str model_of(struct names *n, int64_t pid, int64_t device)
{
	const int64_t key[] = { pid, device };
	struct tc_buf *const model = TC_MAP_AT(&n->models, TC_BYTES(key));

	if (n->models.is_new)
		put_model(model, n->database, gpu_of(n->database, pid, device));
	return tc_content(model);
}
