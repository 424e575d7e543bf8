/* V8's .cpuprofile: a tree of nodes, and the node of each sample. Its keys come in any order. */
#include "parser.h"

struct node {
	bool is_listed;	 /* and not only named as another's parent or child */
	uint32_t parent; /* its index, from 1; 0 for none */
	uint32_t name;	 /* in `names`; TC_NONE for the root, which is no function */
};

struct profile {
	struct tc_tool *tool;
	struct tc_buf file, name, url, json;
	struct tc_scanner scanner; /* of nodes */
	tc_field id, parent, children, function, script, line;
	TC_MAP(struct node) nodes; /* by the text of the id */
	struct tc_intern names;	   /* as JSON */
	uint32_t *stack;	   /* names, leaf first */
	size_t depth, capacity;
};

static bool refuse(struct profile *p, const char *why)
{
	return tc_fail(p->tool, "%s: a damaged .cpuprofile: %s", tc_file_name(p->tool->in), why);
}

static uint32_t index_of(struct profile *p, struct tc_str id)
{
	(void)TC_MAP_AT(&p->nodes, id);
	return p->nodes.latest;
}

static void set_text(struct tc_buf *buf, struct tc_str json)
{
	buf->size = 0;
	if (tc_type_of(json) == TC_STRING)
		tc_put_unescaped(buf, tc_unquoted(json));
}

/* A URL's host, its query and the script within a data: URL may hold secrets. */
static struct tc_str path_of(struct tc_buf *url)
{
	const char *const start = tc_terminated(url), *const end = start + strcspn(start, "?#");
	const char *const host = memmem(start, (size_t)(end - start), "://", 3);

	if (tc_starts(tc_content(url), TC_STR("data:")))
		return TC_STR("data");
	return tc_between(host ? host + 3 + strcspn(host + 3, "/?#") : start, end);
}

/* Many functions have one name, or none, so the name says where the function starts. */
static uint32_t name_of(struct profile *p, const struct tc_record *node)
{
	int64_t line;

	set_text(&p->name, tc_get(node, p->function));
	set_text(&p->url, tc_get(node, p->script));
	if (TC_IS(tc_content(&p->name), "(root)"))
		return TC_NONE;
	if (!p->name.size)
		TC_PUT(&p->name, "(anonymous)");
	if (p->url.size) {
		const struct tc_str path = path_of(&p->url);

		tc_putf(&p->name, " (%.*s", (int)path.size, path.at);
		if (tc_parse_scaled(tc_get(node, p->line), 0, &line) && line >= 0)
			tc_putf(&p->name, ":%llu", (unsigned long long)line + 1);
		tc_put_char(&p->name, ')');
	}
	p->json.size = 0;
	tc_put_string(&p->json, tc_content(&p->name));
	return tc_intern(&p->names, tc_content(&p->json));
}

static bool adopt(struct profile *p, uint32_t parent, uint32_t child)
{
	struct node *const node = &p->nodes.values[child];

	if (node->parent && node->parent != parent + 1)
		return refuse(p, "a node has two parents");
	node->parent = parent + 1;
	return true;
}

static bool read_node(struct profile *p, struct tc_str text)
{
	struct tc_record node;

	if (!tc_scan(&p->scanner, text, &node) || !tc_has(&node, p->id) ||
	    !tc_has(&node, p->function))
		return refuse(p, "a node lacks its id or its callFrame");
	const uint32_t index = index_of(p, tc_get(&node, p->id));
	struct tc_str children = tc_get(&node, p->children);

	if (p->nodes.values[index].is_listed)
		return refuse(p, "two nodes have one id");
	p->nodes.values[index].is_listed = true;
	p->nodes.values[index].name = name_of(p, &node);
	if (children.size && tc_type_of(children) != TC_ARRAY)
		return refuse(p, "a node's children are no list");
	for (struct tc_str child; children.size && tc_next_item(&children, &child);)
		if (!adopt(p, index, index_of(p, child)))
			return false;
	return !tc_has(&node, p->parent) || adopt(p, index_of(p, tc_get(&node, p->parent)), index);
}

static bool read_nodes(struct profile *p, struct tc_str nodes)
{
	p->id = tc_scanner_want(&p->scanner, TC_STR("id"));
	p->parent = tc_scanner_want(&p->scanner, TC_STR("parent"));
	p->children = tc_scanner_want(&p->scanner, TC_STR("children"));
	p->function = tc_scanner_want(&p->scanner, TC_STR("callFrame.functionName"));
	p->script = tc_scanner_want(&p->scanner, TC_STR("callFrame.url"));
	p->line = tc_scanner_want(&p->scanner, TC_STR("callFrame.lineNumber"));
	for (struct tc_str node; tc_next_item(&nodes, &node);)
		if (!read_node(p, node))
			return false;
	return true;
}

static bool find_stack(struct profile *p, struct tc_str leaf)
{
	size_t steps = 0;

	p->depth = 0;
	for (uint32_t next = index_of(p, leaf) + 1; next;) {
		const struct node *const node = &p->nodes.values[next - 1];

		if (!node->is_listed)
			return refuse(p, "a sample's stack has a node that is not listed");
		if (++steps > p->nodes.keys.count)
			return refuse(p, "a node is its own ancestor");
		TC_GROW(p->stack, p->capacity, steps);
		if (node->name != TC_NONE)
			p->stack[p->depth++] = node->name;
		next = node->parent;
	}
	return true;
}

static void write_sample(struct profile *p, int64_t time)
{
	struct tc_tool *const t = p->tool;
	struct tc_buf *const names = begin_sample(t);

	for (size_t i = p->depth; names && i--;) {
		tc_put(names, tc_interned(&p->names, p->stack[i]));
		if (i)
			tc_put_char(names, ',');
	}
	if (names)
		tc_put_char(names, ']');
	tc_key_int(&t->out, VALUE, 1);
	tc_key_string(&t->out, UNIT, TC_STR("samples"));
	if (time != TC_UNTIMED)
		tc_key_time(&t->out, TS, time);
	end_sample(t);
	tc_note_event(0, 0, p->depth ? tc_interned(&p->names, p->stack[0]) : TC_STR(""), p->depth,
		      time);
}

/* A delta is negative where V8 stored two samples out of order. The sum is still the time. */
static bool advance(struct profile *p, struct tc_str *deltas, int64_t *time)
{
	struct tc_str delta;
	int64_t ns;

	if (!tc_next_item(deltas, &delta))
		return refuse(p, "it has fewer timeDeltas than samples");
	return (tc_parse_scaled(delta, 3, &ns) && !__builtin_add_overflow(*time, ns, time)) ||
	       refuse(p, "one of its timeDeltas is no time");
}

static void read_samples(struct profile *p, struct tc_str samples, struct tc_str start,
			 struct tc_str deltas)
{
	int64_t time;
	const bool is_timed = tc_type_of(deltas) == TC_ARRAY && tc_parse_scaled(start, 3, &time);

	for (struct tc_str leaf; tc_ok(p->tool) && tc_next_item(&samples, &leaf);)
		if (find_stack(p, leaf) && (!is_timed || advance(p, &deltas, &time)))
			write_sample(p, is_timed ? time : TC_UNTIMED);
}

static void refuse_json(struct profile *p, const struct tc_scanner *scanner)
{
	const bool is_cut = scanner->offset >= tc_trim(tc_content(&p->file)).size;
	size_t line = 1;

	for (size_t i = 0; i < TC_MIN(scanner->offset, p->file.size); i++)
		line += p->file.at[i] == '\n';
	tc_fail(p->tool, "%s:%zu: the .cpuprofile is %s: %s", tc_file_name(p->tool->in), line,
		is_cut ? "cut short" : "cut or damaged", scanner->problem);
}

static void read_profile(struct profile *p)
{
	struct tc_scanner scanner = { 0 };
	const tc_field nodes = tc_scanner_want(&scanner, TC_STR("nodes"));
	const tc_field samples = tc_scanner_want(&scanner, TC_STR("samples"));
	const tc_field start = tc_scanner_want(&scanner, TC_STR("startTime"));
	const tc_field deltas = tc_scanner_want(&scanner, TC_STR("timeDeltas"));
	const tc_field head = tc_scanner_want(&scanner, TC_STR("head"));
	struct tc_record top;

	if (!tc_scan(&scanner, tc_content(&p->file), &top))
		refuse_json(p, &scanner);
	else if (tc_has(&top, head))
		tc_fail(p->tool,
			"%s: this is the old form of .cpuprofile, with a head and no nodes: record it with node --cpu-prof",
			tc_file_name(p->tool->in));
	else if (tc_type_of(tc_get(&top, nodes)) != TC_ARRAY ||
		 tc_type_of(tc_get(&top, samples)) != TC_ARRAY)
		refuse(p, "it lacks its list of nodes or of samples");
	else if (read_nodes(p, tc_get(&top, nodes)))
		read_samples(p, tc_get(&top, samples), tc_get(&top, start), tc_get(&top, deltas));
	tc_scanner_free(&scanner);
}

void read_cpuprofile(struct parser *parser)
{
	struct profile p = { .tool = &parser->tool };
	struct tc_buf *const buffers[] = { &p.file, &p.name, &p.url, &p.json };

	if (load_profile(p.tool, &p.file))
		read_profile(&p);
	for (size_t i = 0; i < TC_COUNT(buffers); i++)
		tc_buf_free(buffers[i]);
	tc_scanner_free(&p.scanner);
	TC_MAP_FREE(&p.nodes);
	tc_intern_free(&p.names);
	tc_free(p.stack);
}
