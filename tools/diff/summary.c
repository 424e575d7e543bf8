/* Pairs the rows of two summaries by their keys. A row's identity is its keys as JSON members. */
#include "diff.h"

#include "table/lib/quantity.h"

static bool is_measure(const struct diff *diff, const struct tc_record *record, uint32_t number)
{
	const tc_field field = record->layout->members[number].field;
	const struct tc_str name = tc_unquoted(tc_member_key(record, number));

	if (tc_has(record, diff->count))
		return field == diff->count;
	if (tc_is_statistic(name))
		return true;
	return field && (field == diff->metric || field == diff->self || field == diff->total);
}

/*
 * The member number of the key after `number`, or 0. Keys come before the first measure; in case
 * another tool has reordered the fields, any later text is a key too.
 */
static uint32_t next_key(const struct diff *diff, const struct tc_record *record, uint32_t number,
			 bool *among_measures)
{
	while (++number <= record->layout->count) {
		const struct tc_member *const member = &record->layout->members[number];

		if (member->depth)
			continue;
		*among_measures = *among_measures || is_measure(diff, record, number);
		if (!*among_measures ||
		    (tc_type_of(tc_value(record, number)) == TC_STRING &&
		     member->field != diff->unit &&
		     !tc_parse_wide(tc_unquoted(tc_value(record, number)), 0, &(tc_wide){ 0 })))
			return number;
	}
	return 0;
}

static bool find_keys(struct diff *diff, const struct tc_record *record)
{
	bool among_measures = false;

	for (uint32_t number = 0; (number = next_key(diff, record, number, &among_measures));)
		tc_list_add(&diff->key_names,
			    tc_to_text(tc_member_key(record, number), &diff->scratch));
	return (among_measures && !(tc_has(record, TC_TS) && tc_has(record, TC_DUR))) ||
	       tc_reject(
		       &diff->tool,
		       "this is not a summary or a tree; run tc-groupby or tc-flametree first, or give --keys and --metric");
}

bool choose_keys(struct diff *diff, const struct tc_record *first)
{
	static const char *const written[] = { "metric", "old",	   "new",   "delta",
					       "change", "status", "failed" };

	if (!diff->keys_were_given && !find_keys(diff, first))
		return false;
	for (size_t i = 0; i < TC_COUNT(written); i++)
		if (tc_list_has(&diff->key_names, written[i]))
			return tc_fail(
				&diff->tool,
				"the key '%s' has the name of a field that tc-diff writes; rename it first",
				written[i]);
	for (size_t i = 0; i < diff->key_names.count; i++) {
		const tc_field key = tc_want(&diff->tool, diff->key_names.items[i]);

		if (!(diff->key_bits & TC_BIT(key)))
			diff->keys[diff->key_count++] = key;
		diff->key_bits |= TC_BIT(key);
	}
	return tc_ok(&diff->tool);
}

static bool has_the_same_keys(const struct diff *diff, const struct tc_record *record)
{
	bool among_measures = false;

	for (uint32_t number = 0; (number = next_key(diff, record, number, &among_measures));)
		if (!(diff->key_bits & TC_BIT(record->layout->members[number].field)))
			return false;
	return (record->layout->fields & diff->key_bits) == diff->key_bits;
}

static void reject_keys(struct diff *diff)
{
	diff->scratch.size = 0;
	for (size_t i = 0; i < diff->key_names.count; i++)
		tc_putf(&diff->scratch, "%s%s", i ? "," : "", diff->key_names.items[i]);
	tc_reject(
		&diff->tool,
		"this row's keys differ from the first row's (%s); summarise both sides alike, or give --keys",
		diff->scratch.size ? tc_terminated(&diff->scratch) : "none");
}

/* Spells each value one way, so that 1.0 pairs with 1, and "\u0061" with "a". */
static void put_key_value(struct diff *diff, struct tc_str value)
{
	const enum tc_type type = tc_type_of(value);
	tc_wide number;

	if (type == TC_STRING)
		tc_put_string(&diff->identity, tc_to_text(value, &diff->scratch));
	else if (type == TC_NUMBER && value.size <= SCALE && !memchr(value.at, '-', value.size) &&
		 tc_parse_wide(value, SCALE, &number))
		tc_put_wide(&diff->identity, number, SCALE);
	else
		tc_put(&diff->identity, value.size ? value : TC_STR("null"));
}

void add_summary_row(struct diff *diff, enum side side, const struct tc_record *record)
{
	if (!diff->keys_were_given && !has_the_same_keys(diff, record)) {
		reject_keys(diff);
		return;
	}
	diff->identity.size = 0;
	for (size_t i = 0; i < diff->key_count; i++) {
		tc_put_char(&diff->identity, ',');
		tc_put_string(&diff->identity, tc_field_name(&diff->tool, diff->keys[i]));
		tc_put_char(&diff->identity, ':');
		put_key_value(diff, tc_get(record, diff->keys[i]));
	}
	const uint32_t number = find_row(diff);
	const char *const keys = tc_terminated(&diff->identity);

	if (diff->rows.values[number].exists[side])
		tc_reject(&diff->tool,
			  "a second row with the keys {%.300s}; --keys must tell all rows apart",
			  keys + (*keys == ','));
	else
		add_to_row(diff, &diff->rows.values[number], side, record);
}

static tc_wide distance_of(const struct row *row)
{
	return magnitude(row->value[NEW] - row->value[OLD]);
}

static int by_distance(const void *left, const void *right, void *context)
{
	const struct diff *const diff = context;
	const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	const int order =
		TC_ORDER(distance_of(&diff->rows.values[b]), distance_of(&diff->rows.values[a]));

	return order ? order :
		       tc_compare(tc_interned(&diff->rows.keys, a),
				  tc_interned(&diff->rows.keys, b));
}

void write_summary(struct diff *diff)
{
	uint32_t *const order = sorted_rows(diff, by_distance);

	for (uint32_t i = 0; i < diff->rows.keys.count && tc_ok(&diff->tool); i++) {
		if (!judge_row(diff, &diff->rows.values[order[i]]))
			continue;
		tc_put(tc_begin(&diff->tool), tc_interned(&diff->rows.keys, order[i]));
		put_comparison(diff, &diff->rows.values[order[i]]);
		tc_end(&diff->tool);
	}
	tc_free(order);
}
