/* Sums up files whose names differ only in their numbers. */
#include "family.h"
#include "page.h"

#include <math.h>

/* Takes a number, or else one byte, off the start of a name. */
static struct tc_str take_part(struct tc_str *name)
{
	size_t digits = 0;

	while (digits < name->size && name->at[digits] >= '0' && name->at[digits] <= '9')
		digits++;
	const struct tc_str part = { name->at, TC_MAX(digits, 1) };

	*name = tc_between(part.at + part.size, name->at + name->size);
	return part;
}

/* Only the numbers that differ become #: /lustre3/img_#.hdf5 is easier to know than
 * /lustre#/img_#.hdf#. */
static uint32_t common_name(struct page *p, uint32_t first, uint32_t second)
{
	struct tc_str a = text_of(&p->results, first), b = text_of(&p->results, second);

	p->scratch.size = 0;
	while (a.size && b.size) {
		const struct tc_str part = take_part(&a);

		tc_put(&p->scratch, tc_equal(part, take_part(&b)) ? part : TC_STR("#"));
	}
	return tc_intern(&p->results.texts, tc_content(&p->scratch));
}

static void join_family(struct page *p, struct row *family, const struct row *file)
{
	static const enum number sums[] = { FILES, COUNT, DUR_SUM, SIZE_SUM };

	family->text[FILE_NAME] = common_name(p, family->text[FILE_NAME], file->text[FILE_NAME]);
	family->weight += file->weight;
	for (size_t i = 0; i < TC_COUNT(sums); i++) {
		double *const sum = &family->number[sums[i]];

		if (!isnan(file->number[sums[i]]))
			*sum = (isnan(*sum) ? 0 : *sum) + file->number[sums[i]];
	}
}

struct rows read_families(struct page *p)
{
	struct rows families = { 0 };
	struct tc_intern keys = { 0 };
	struct row file;

	if (!open_result(&p->results, "files"))
		return families;
	while (next_row(&p->results, &file)) {
		p->scratch.size = 0;
		tc_put(&p->scratch, TC_BYTES(file.basis));
		tc_put(&p->scratch, TC_BYTES(file.text[CAT]));
		tc_put_family(&p->scratch, text_of(&p->results, file.text[FILE_NAME]));
		const uint32_t family = tc_intern(&keys, tc_content(&p->scratch));

		file.number[FILES] = 1;
		if (family < families.count)
			join_family(p, &families.at[family], &file);
		else
			add_row(&families, &file);
	}
	tc_intern_free(&keys);
	return families;
}
