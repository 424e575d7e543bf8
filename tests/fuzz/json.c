/* The tool behind the json target: stops where the scanners disagree on a line. */
#include "scanners.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
	const struct tc_spec spec = { .name = "json" };
	struct tc_scanner quick = { 0 }, general = { 0 };
	struct tc_buf text = { 0 };
	struct tc_tool t;
	struct tc_str line;

	tc_open(&t, &spec, argc, argv);
	for (tc_field field = TC_KIND; field <= (tc_field)TC_DUR; field++) {
		tc_scanner_want(&quick, tc_field_name(&t, field));
		tc_scanner_want(&general, tc_field_name(&t, field));
	}
	while (tc_next_file(&t)) {
		while (tc_next_line(&t, &line)) {
			text.size = 0;
			tc_put(&text, line);
			tc_put_char(&text, '\n');
			/* A line's fourth coming is the first that a stencil takes. */
			for (int32_t i = 0; i < 4; i++)
				if (compare_scanners(&quick, &general, tc_content(&text)) ==
				    DISAGREE)
					abort();
		}
	}
	tc_buf_free(&text);
	tc_scanner_free(&quick);
	tc_scanner_free(&general);
	return tc_close(&t);
}
