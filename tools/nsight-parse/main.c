/* tc-nsight-parse: the SQLite export of Nsight Systems, as spans. Holds a cache of names. */
#include "tables.h"

int main(int argc, char **argv)
{
	const struct tc_spec spec = {
		.name = "tc-nsight-parse",
		.about =
			"Reads what nsys export --type sqlite makes, and writes its kernels, copies,\n"
			"CUDA calls and NVTX ranges as the spans that tc-gpu takes.",
		.example = "tc-nsight-parse report.sqlite | tc-gpu | tc-groupby --keys class",
		.options = (const struct tc_option[]){ { 0 } },
		.fields = field_names,
	};
	struct tc_tool t;
	struct database database;

	tc_open_parser(&t, &spec, argc, argv);
	while (tc_ok(&t) && tc_next_file(&t)) {
		if (open_database(&database, &t))
			write_tables(&database);
		close_database(&database);
	}
	return tc_close_parser(&t);
}
