#include "file_uses.h"

void add_to_family(struct pass *p, word path)
{
	const word family = family_of(p->dictionary, path);
	struct meaning *const meaning = meaning_of(p->dictionary, path);

	if (family == path || meaning->is_in_family)
		return;
	meaning->is_in_family = true;
	table_add(&p->tables[FAMILIES], KEY(family), &(struct entry){ .example.name = path });
}

void add_file_user(struct pass *p, word path, word op, struct example user, tc_wide bytes)
{
	if (path && bytes > 0)
		table_add(&p->tables[FILE_USERS], KEY(family_of(p->dictionary, path), op, path),
			  &(struct entry){ .bytes = bytes, .example = user });
}

void add_file_uses(struct pass *p, const struct io_words *words, const struct file_uses *uses)
{
	if (!uses->path)
		return;
	struct table *const table = &p->tables[FILE_USES];
	const word family = family_of(p->dictionary, uses->path);

	add_to_family(p, uses->path);
	if (uses->opens)
		table_add(table, KEY(family, words->open, uses->path),
			  &(struct entry){ .count = uses->opens,
					   .extent = &(struct extent){ .threads = 1 } });
	for (size_t sort = READ; sort <= WRITE; sort++) {
		const struct transfers *const sum = &uses->transfers[sort];
		const struct extent extent = { sum->from, sum->to, 1, sum->to - sum->from };

		add_file_user(p, uses->path, words->ops[sort],
			      (struct example){ .name = p->thread->process }, uses->moved[sort]);
		if (sum->count)
			table_add(table, KEY(family, words->ops[sort], uses->path),
				  &(struct entry){ .count = sum->count,
						   .bytes = sum->bytes,
						   .extent = &extent });
	}
}
