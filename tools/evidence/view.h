/* One of tc-groupby's summaries, fed with words instead of text. */
#ifndef VIEW_H
#define VIEW_H

#include "sums/item.h"
#include "topic.h"

enum origin { FROM_FIELD, FROM_DEPTH, FROM_PARENT, FROM_PART, FROM_TIME };

struct view {
	struct tc_summary summary;
	struct {
		enum origin origin;
		size_t field; /* the topic's */
	} keys[MAX_KEYS];
	int64_t bucket; /* the start of the latest item's */
	struct shortcut *shortcuts;
	struct tc_buf key;
};

/* Its keys become fields of the topic, from `next_field` on. */
void view_init(struct view *view, struct pass *p, const struct tc_settings *settings,
	       size_t *next_field);
/* `values` is what `item` brings. */
void view_add(struct view *view, struct pass *p, const struct item *item,
	      const struct tc_item *values);
void view_free(struct view *view);

#endif
