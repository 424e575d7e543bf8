/* What the user asked one summary to be. A partial carries it as a JSON object. */
#ifndef TC_SETTINGS_H
#define TC_SETTINGS_H

#include "tc.h"

/* Starts as { 0 }. */
struct tc_settings {
	struct tc_list keys, values, stats, distinct;
	bool rates, fractions, fill, spread;
	int64_t job_time;    /* 0 to measure it */
	int64_t max_buckets; /* 0 for no limit */

	/* Only a --summary has these. */
	bool lenient; /* a field that no record has is no error, now or in a merge */
	bool narrows; /* with max_buckets: a short extent gets narrower buckets than the key's */
	char *output;
	struct tc_list having;
};

/* Whether anything is set that decides which groups and columns there are. */
bool tc_any_settings(const struct tc_settings *settings);
/* Equal settings give equal bytes. */
void tc_put_settings(struct tc_buf *buf, const struct tc_settings *settings);
/* False if `json` is not an object, or has a member that is unknown or of the wrong type. */
bool tc_read_settings(struct tc_settings *settings, struct tc_str json);
/* For settings from tc_read_settings. tc_close frees those from the command line. */
void tc_settings_free(struct tc_settings *settings);

/* An array of the texts. */
void tc_put_list(struct tc_buf *buf, const struct tc_list *texts);

#endif
