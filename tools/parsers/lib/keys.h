/* Writes the fields that a tool declares, by their index, less those that --fields leaves out. */
#ifndef TC_KEYS_H
#define TC_KEYS_H

#include "tc.h"

/* Prepares the keys of the spec's `fields`. An unknown field in --fields is misuse. */
bool tc_choose_keys(struct tc_tool *t);

/* For a tool that itself leaves out the members of objects that --fields does not name. */
static inline void tc_output_trust_tool(struct tc_output *out)
{
	out->cut_down = NULL;
}

/* Whether --fields keeps the field with this index. */
static inline bool tc_keeps(const struct tc_output *out, uint32_t index)
{
	return out->keys[index].size != 0;
}

/* Starts that member, if it is kept; its value must follow. */
static inline bool tc_key(struct tc_output *out, uint32_t index)
{
	if (!tc_keeps(out, index))
		return false;
	tc_commit(&out->buf,
		  tc_print_again(tc_room(&out->buf, sizeof(*out->keys)), &out->keys[index]));
	return true;
}

/* Whole members, if kept. */
static inline void tc_key_int(struct tc_output *out, uint32_t index, int64_t number)
{
	if (tc_key(out, index))
		tc_put_int(&out->buf, number);
}

static inline void tc_key_time(struct tc_output *out, uint32_t index, int64_t ns)
{
	if (tc_key(out, index))
		tc_put_time(&out->buf, ns);
}

static inline void tc_key_string(struct tc_output *out, uint32_t index, struct tc_str text)
{
	if (tc_key(out, index))
		tc_put_string(&out->buf, text);
}

/* A value that is JSON already; an empty one leaves the member out. */
static inline void tc_key_json(struct tc_output *out, uint32_t index, struct tc_str value)
{
	if (value.size && tc_key(out, index))
		tc_put(&out->buf, value);
}

#endif
