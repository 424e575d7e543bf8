/* What the reader must see first: warnings, and the verdict and findings of tc-diagnose. */
#include "page.h"

#define MOST_OPEN_WARNINGS 3 /* more are folded away, so that the findings stay in sight */
#define MOST_OPEN_FINDINGS 5

/* Warnings that differ only in their numbers are shown once. */
void put_warnings(struct page *p)
{
	const struct tc_rows warnings = tc_result(&p->job, TC_WARNINGS);
	const struct tc_rows kinds = tc_group_families(warnings, "message");

	if (!warnings.count)
		return;
	tc_putf(p->out, "<details class=\"warnings\"%s><summary>%s</summary><ul>\n",
		kinds.count <= MOST_OPEN_WARNINGS ? " open" : "",
		tc_counted((double)warnings.count, "warning"));
	TC_FOR_EACH (kind, tc_first(kinds, SHOWN)) {
		const char *const source = tc_text(kind, "source");

		tc_putf(p->out, "<li>%s%s",
			source && *source ? tc_phrase("%s: ", escaped_name(source)) : "",
			escaped(tc_text(kind, "message")));
		if (kind->members.count > 1)
			tc_putf(p->out, " <b>(and %s more like it)</b>",
				tc_as_count((double)kind->members.count - 1));
		TC_PUT(p->out, "</li>\n");
	}
	if (kinds.count > SHOWN)
		tc_putf(p->out, "<li>And %s.</li>\n",
			tc_counted((double)(kinds.count - SHOWN), "other kind"));
	TC_PUT(p->out, "</ul></details>\n");
}

/* Removes the cd that tc-diagnose may add, so that the page shows only paths that were typed. */
static const char *without_directory(const char *command, const char *directory)
{
	const char *const cd = tc_phrase("cd %s && ", tc_path_word(directory ? directory : ""));

	for (const char *at; (at = strstr(command, cd));)
		command = tc_phrase("%.*s%s", (int)(at - command), command, at + strlen(cd));
	return command;
}

/* The page is mailed, so it tells the folder by the paths that were typed, and never by its name.
 */
static const char *where_to_run(const struct tc_row *facts)
{
	const char *const folder = "the folder where tc-analyse ran";

	TC_FOR_EACH (path, tc_items(facts, "paths"))
		if (tc_is(path, ".") || tc_is(path, "./"))
			return tc_phrase("%s, which holds the traces", folder);
		else if (*path != '/')
			return tc_phrase("%s, which %s <code>%s</code>", folder,
					 strstr(path, "../") ? "leads to" : "holds", escaped(path));
	return folder;
}

/* Findings of earlier releases have no gain. */
static const char *price_of(const struct tc_row *finding)
{
	const bool has_gain = tc_json(finding, "gain").size;
	const char *const of = has_gain ? "the run" : tc_text(finding, "share_of");

	return tc_phrase(
		"<b>%s</b><small>%s</small>%s <small>%s</small>",
		escaped(tc_as_percent(tc_number(finding, has_gain ? "gain_share" : "share"))),
		of ? tc_phrase("of %s", escaped(of)) : "", escaped(tc_text(finding, "rule")),
		has_gain ? tc_phrase("would save %s", tc_as_time(tc_number(finding, "gain"))) :
			   tc_phrase("%s at stake", tc_as_time(tc_number(finding, "cost"))));
}

void put_verdict(struct page *p)
{
	TC_FOR_EACH (verdict, tc_having(tc_result(&p->job, TC_FINDINGS), "kind", "verdict")) {
		tc_putf(p->out,
			"<div class=\"verdict\" id=\"verdict\"><p><b>%s</b></p>\n<p>%s</p>\n",
			escaped(tc_text(verdict, "message")), escaped(tc_text(verdict, "advice")));
		if (tc_number(verdict, "gain") > 0)
			tc_putf(p->out, "<p>That %s %s, %s of the run.</p>\n",
				tc_text(verdict, "rule") ? "would save" : "could save up to",
				tc_as_time(tc_number(verdict, "gain")),
				escaped(tc_as_percent(tc_number(verdict, "gain_share"))));
		TC_PUT(p->out, "</div>\n");
	}
}

/* If the finding is the verdict, only what that has not said is left. */
static const char *words_of(struct page *p, const struct tc_row *finding)
{
	const char *const message = tc_text(finding, "message"), *const advice =
									 tc_text(finding, "advice");

	TC_FOR_EACH (verdict, tc_having(tc_result(&p->job, TC_FINDINGS), "kind", "verdict")) {
		const char *const said = tc_text(verdict, "message");

		if (said && message && tc_starts(tc_str_of(message), tc_str_of(said)) &&
		    advice == tc_text(verdict, "advice"))
			return tc_phrase("<p>This is the verdict.%s</p>\n",
					 escaped(message + strlen(said)));
	}
	return tc_phrase("<p>%s</p>\n<p><b>What to try.</b> %s</p>\n", escaped(message),
			 escaped(advice));
}

static void put_finding(struct page *p, const struct tc_row *finding)
{
	const char *const command = tc_text(finding, "command");

	tc_putf(p->out, "<div class=\"finding\"><div>%s</div>\n<div>%s", price_of(finding),
		words_of(p, finding));
	if (command)
		tc_putf(p->out,
			"<div class=\"command\"><p class=\"note\">To see the evidence, run this in %s.</p>\n"
			"<pre tabindex=\"0\">%s</pre></div>",
			where_to_run(p->job.facts),
			escaped(without_directory(command, tc_text(p->job.facts, "directory"))));
	TC_PUT(p->out, "</div></div>\n");
}

static bool is_worth_naming(const struct tc_row *row)
{
	return is_of_kind(row, "unchecked") && !tc_is(tc_text(row, "applies"), "false");
}

void put_findings(struct page *p)
{
	const struct tc_rows rows = tc_result(&p->job, TC_FINDINGS);
	const struct tc_rows findings = tc_having(rows, "kind", "finding");
	struct tc_texts notes = { 0 };

	if (!tc_has_result(&p->job, TC_FINDINGS))
		return;
	TC_PUT(p->out, "<h2 id=\"findings\">Findings</h2>\n");
	for (size_t i = 0; i < findings.count; i++) {
		if (i == MOST_OPEN_FINDINGS)
			TC_PUT(p->out, "<details><summary>Smaller findings</summary>\n");
		put_finding(p, findings.at[i]);
	}
	if (findings.count > MOST_OPEN_FINDINGS)
		TC_PUT(p->out, "</details>\n");
	if (!findings.count)
		TC_PUT(p->out, "<p>No findings. Nothing stood out among what was checked.</p>\n");
	TC_FOR_EACH (reason, tc_group(tc_pick(rows, is_worth_naming), "message"))
		TC_APPEND(&notes,
			  tc_phrase("%s (%s)",
				    tc_join(tc_names_of(tc_group(reason->members, "rule")), ", "),
				    reason->name ? reason->name : ""));
	if (notes.count)
		put_note(p, tc_phrase("Not checked: %s.", escaped(tc_join(notes, "; "))));
}
