#include "command.h"

#include "arguments.h"

#define CUT '\n'
/* Every open is held against them, and a file is seldom named later. */
#define MOST_ARGUMENTS 64

void start_command(struct command *command, struct tc_str args, struct tc_buf *scratch)
{
	command->arguments.size = 0;
	while (args.size && args.at[0] != '[')
		skip_arguments(&args, 1);
	TAKE(&args, "[");
	take_string(&args);
	TAKE(&args, "...");
	for (size_t kept = 0; kept < MOST_ARGUMENTS && TAKE(&args, ", ") && args.at[0] == '"';) {
		struct tc_str argument = unescaped(take_string(&args), scratch);
		const bool is_cut = TAKE(&args, "...");

		TAKE(&argument, "./");
		if (!argument.size || argument.at[0] == '-' ||
		    memchr(argument.at, 0, argument.size))
			continue;
		tc_put(&command->arguments, argument);
		if (is_cut)
			tc_put_char(&command->arguments, CUT);
		tc_put_char(&command->arguments, 0);
		kept++;
	}
}

/* The end of the file's path that the argument stands for, or nothing. */
static struct tc_str named_end(struct tc_str argument, struct tc_str file)
{
	const bool is_cut = end_of(argument)[-1] == CUT;

	argument.size -= is_cut;
	while (TAKE(&argument, "../"))
		continue;
	const char *const start = !argument.size	  ? NULL :
				  is_cut		  ? find(file, argument) :
				  tc_ends(file, argument) ? end_of(file) - argument.size :
							    NULL;

	return start && (start == file.at || start[-1] == '/') ? tc_between(start, end_of(file)) :
								 first(file, 0);
}

struct tc_str argument_naming(struct command *command, struct tc_str file)
{
	/* A plug-in or a device is not what the program works on. */
	if (tc_ends(file, TC_STR(".so")) ||
	    (tc_starts(file, TC_STR("/dev/")) && !FIND(file, "/shm/")))
		return first(file, 0);
	for (struct tc_str rest = tc_content(&command->arguments); rest.size;
	     take_bytes(&rest, 1)) {
		const struct tc_str argument = take_until(&rest, 0);
		const struct tc_str name = named_end(argument, file);

		if (name.size) {
			tc_commit(&command->arguments, argument.at);
			return name;
		}
	}
	return first(file, 0);
}
