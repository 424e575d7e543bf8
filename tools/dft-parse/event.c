#include "event.h"

const char *const input_fields[INPUT_FIELDS] = {
	[NAME] = "name",
	[CAT] = "cat",
	[PH] = "ph",
	[PID] = "pid",
	[TID] = "tid",
	[TS] = "ts",
	[DUR] = "dur",
	[ID] = "id",
	[ID2] = "id2",
	[ID2_LOCAL] = "id2.local",
	[ID2_GLOBAL] = "id2.global",
	[SCOPE] = "scope",
	[ARGS] = "args",
	[ARG_NAME] = "args.name",
	[ARG_VALUE] = "args.value",
	[ARG_HASH] = "args.hash",
	[ARG_HHASH] = "args.hhash",
	[ARG_FHASH] = "args.fhash",
	[ARG_HOSTNAME] = "args.hostname",
	[ARG_FNAME] = "args.fname",
	[ARG_P_IDX] = "args.p_idx",
	[ARG_LEVEL] = "args.level",
	[ARG_RET] = "args.ret",
	[ARG_RET_SUM] = "args.ret_sum",
	[ARG_RET_MIN] = "args.ret_min",
	[ARG_RET_MAX] = "args.ret_max",
	[ARG_RET_LEN] = "args.ret_len",
	[ARG_RET_LEN_SUM] = "args.ret_len_sum",
	[ARG_STR_LEN] = "args.str_len",
	[ARG_STR_LEN_SUM] = "args.str_len_sum",
	[ARG_S_LEN] = "args.s_len",
	[ARG_S_LEN_SUM] = "args.s_len_sum",
	[ARG_BYTES] = "args.bytes",
	[ARG_SIZE] = "args.size",
	[ARG_SIZE_SUM] = "args.size_sum",
	[ARG_SIZE_MIN] = "args.size_min",
	[ARG_SIZE_MAX] = "args.size_max",
	[ARG_DFT_CNT] = "args.dft_cnt",
	[ARG_DUR] = "args.dur",
	[ARG_DUR_SUM] = "args.dur_sum",
	[ARG_FREQ] = "args.freq",
	[ARG_COUNT] = "args.count",
	[ARG_TIME] = "args.time",
	[ARG_FREQUENCY] = "args.frequency",
	[ARG_DURATION] = "args.duration",
	[ARG_AVG_MS] = "args.avg ms",
	[ARG_DEVICE] = "args.device",
	[ARG_STREAM] = "args.stream",
	[ARG_CORRELATION] = "args.correlation",
};

void event_want_fields(struct tc_scanner *scanner)
{
	for (size_t field = NAME; field < INPUT_FIELDS; field++)
		tc_scanner_want(scanner, tc_str_of(input_fields[field]));
}

struct tc_record event_rescan(struct tc_scanner *scanner, struct tc_str text)
{
	struct tc_record record = { 0 };

	if (!scanner->names.count)
		event_want_fields(scanner);
	tc_scan(scanner, text, &record);
	return record;
}

bool is_libc_layer(struct tc_str cat)
{
	return TC_IS(cat, "POSIX") || TC_IS(cat, "STDIO") || TC_IS(cat, "posix") ||
	       TC_IS(cat, "stdio");
}

bool has_tracer_marks(const struct tc_record *record, char phase)
{
	return record->layout->fields & TRACER_MARKS || (phase == 'X' && tc_has(record, ID)) ||
	       (phase == 'C' && tc_has(record, ID) && !tc_has(record, PID)) ||
	       (tc_has(record, ARG_FREQ) && tc_has(record, ARG_HOSTNAME)) ||
	       is_libc_layer(tc_unquoted(tc_get(record, CAT)));
}
