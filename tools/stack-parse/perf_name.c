#include "perf_name.h"

#include <stdlib.h>

#define RUST_HASH_DIGITS 16
#define EACH_BYTE UINT64_C(0x0101010101010101)

static bool contains(struct tc_str text, struct tc_str needle)
{
	return text.size && memmem(text.at, text.size, needle.at, needle.size);
}

static struct tc_str base_name(struct tc_str path)
{
	const char *const slash = path.size ? memrchr(path.at, '/', path.size) : NULL;

	return slash ? tc_between(slash + 1, path.at + path.size) : path;
}

static void replace_all(struct tc_buf *text, char old, char new)
{
	for (size_t i = 0; i < text->size; i++)
		if (text->at[i] == old)
			text->at[i] = new;
}

void put_root_name(struct tc_buf *out, struct namer *namer, const struct header *header)
{
	struct tc_buf *const name = &namer->name;

	name->size = 0;
	tc_put(name, header->comm.size ? header->comm : TC_STR("[unknown]"));
	replace_all(name, ' ', '_');
	if (namer->naming->pid || namer->naming->tid) {
		tc_put_char(name, '-');
		if (header->pid == ABSENT)
			tc_put_char(name, '?');
		else
			tc_put_int(name, header->pid);
	}
	if (namer->naming->tid) {
		tc_put_char(name, '/');
		tc_put_int(name, header->tid);
	}
	tc_put_padded_string(out, tc_content(name));
}

static bool has_rust_hash(struct tc_str symbol)
{
	if (symbol.size <= RUST_HASH_DIGITS + 3)
		return false;
	const struct tc_str path = { symbol.at, symbol.size - RUST_HASH_DIGITS };
	bool is_hash = tc_ends(path, TC_STR("::h"));

	for (size_t i = path.size; is_hash && i < symbol.size; i++)
		is_hash = is_hex_digit(symbol.at[i]);
	return is_hash;
}

/* Decodes one byte, or an escape such as "$LT$" or "$u20$", and gives its size. */
static size_t decode_rust(struct tc_str text, char *c)
{
	static const char *const escapes[] = { "@$SP$", "*$BP$", "&$RF$", "<$LT$",
					       ">$GT$", "($LP$", ")$RP$", ",$C$" };

	for (size_t i = 0; i < TC_COUNT(escapes); i++) {
		if (tc_starts(text, tc_str_of(escapes[i] + 1))) {
			*c = escapes[i][0];
			return strlen(escapes[i] + 1);
		}
	}
	if (text.size >= 5 && tc_starts(text, TC_STR("$u")) && is_hex_digit(text.at[2]) &&
	    is_hex_digit(text.at[3]) && text.at[4] == '$') {
		*c = (char)strtol(text.at + 2, NULL, 16);
		return 5;
	}
	*c = text.at[0];
	return 1;
}

/* A C++ demangler leaves Rust's own escapes in a name, and its hash at the end. */
static struct tc_str repair_rust(struct tc_buf *out, struct tc_str symbol)
{
	const char *const end = symbol.at + symbol.size - RUST_HASH_DIGITS - 3;
	char c;

	out->size = 0;
	for (const char *at = symbol.at + tc_starts(symbol, TC_STR("_$")); at < end;) {
		if (tc_starts(tc_between(at, end), TC_STR(".."))) {
			TC_PUT(out, "::");
			at += 2;
		} else {
			at += decode_rust(tc_between(at, end), &c);
			tc_put_char(out, c);
		}
	}
	return tc_content(out);
}

/* Where the signs end, if `at` is at those of a C++ operator such as -> or <<; else `at`. */
static const char *skip_operator(const char *start, const char *at, const char *end)
{
	if (tc_ends(tc_between(start, at), TC_STR("operator")))
		while (at < end && (*at == '<' || *at == '>' || *at == '-' || *at == '='))
			at++;
	return at;
}

/* Go has "pkg.(*Type).method"; and a name that starts with '(' would be left empty. */
static bool opens_arguments(const char *start, const char *at, const char *end)
{
	return at > start && at[-1] != '.' &&
	       !tc_starts(tc_between(at, end), TC_STR("(anonymous namespace)"));
}

/* Takes the first function, less its arguments, off "outer(int)->inlined(int)". */
static struct tc_str take_function(struct tc_str *symbol)
{
	const char *const start = symbol->at, *const end = start + symbol->size;
	const char *at = start, *arguments = NULL;

	for (size_t depth = 0; (at = skip_operator(start, at, end)) < end; at++) {
		if (*at == '-' && at + 1 < end && at[1] == '>') {
			if (!depth && at > start && at[-1] != ' ')
				break;
			at++;
		} else if (*at == '(' || *at == '<' || *at == '[' || *at == '{') {
			if (*at == '(' && !depth && !arguments && opens_arguments(start, at, end))
				arguments = at;
			depth++;
		} else if (*at == ')' || *at == '>' || *at == ']' || *at == '}') {
			depth -= depth > 0;
		}
	}
	*symbol = tc_between(at < end ? at + 2 : end, end);
	return tc_between(start, arguments ? arguments : at);
}

static void put_unknown(struct tc_buf *name, const struct naming *naming, const struct frame *frame)
{
	const bool has_module = frame->module.size && !TC_IS(frame->module, "[unknown]");

	tc_put_char(name, '[');
	tc_put(name, has_module ? base_name(frame->module) : TC_STR("unknown"));
	if (naming->addresses) {
		TC_PUT(name, " <");
		tc_put(name, frame->address);
		tc_put_char(name, '>');
	}
	tc_put_char(name, ']');
}

static bool is_kernel(struct tc_str module)
{
	static const char *const others[] = { "[unknown]", "[vdso]", "[vsyscall]", "[heap]",
					      "[stack",	   "[anon",  "[JIT" };

	for (size_t i = 0; i < TC_COUNT(others); i++)
		if (tc_starts(module, tc_str_of(others[i])))
			return false;
	return tc_starts(module, TC_STR("[")) || tc_starts(base_name(module), TC_STR("vmlinux")) ||
	       tc_ends(module, TC_STR(".ko")) || contains(module, TC_STR(".ko."));
}

static bool is_jit(struct tc_str module)
{
	const struct tc_str file = base_name(module);

	return (tc_starts(file, TC_STR("perf-")) && tc_ends(file, TC_STR(".map"))) ||
	       (tc_starts(file, TC_STR("jitted-")) && tc_ends(file, TC_STR(".so")));
}

static struct tc_str suffix_for(const struct naming *naming, struct tc_str module)
{
	if (naming->kernel && is_kernel(module))
		return TC_STR("_[k]");
	return naming->jit && is_jit(module) ? TC_STR("_[j]") : TC_STR("");
}

/* Sets the top bit of the first byte that is below `limit`, and of none before it. */
static uint64_t bytes_below(uint64_t word, uint8_t limit)
{
	return (word - EACH_BYTE * limit) & ~word & EACH_BYTE * 0x80;
}

/* Most symbols are their own name: they have no ';', and nothing below '.', such as '(' or '-'. */
static bool needs_work(const struct namer *namer, struct tc_str symbol)
{
	for (size_t i = 0; i < symbol.size; i += 8) {
		const uint64_t word = tc_load64(symbol.at + i);
		const uint64_t found =
			bytes_below(word, '.') | bytes_below(word ^ EACH_BYTE * ';', 1);

		if (found && i + (size_t)__builtin_ctzll(found) / 8 < symbol.size)
			return true;
	}
	return !symbol.size || symbol.at[0] == '[' || namer->is_java || has_rust_hash(symbol);
}

void put_frame_names(struct tc_buf *out, struct namer *namer, const struct frame *frame)
{
	struct tc_buf *const name = &namer->name;
	struct tc_str symbol = frame->symbol, suffix = suffix_for(namer->naming, frame->module);

	if (!suffix.size && !needs_work(namer, symbol)) {
		tc_put_char(out, ',');
		tc_put_padded_string(out, symbol);
		return;
	}
	if (has_rust_hash(symbol))
		symbol = repair_rust(&namer->repaired, symbol);
	do {
		const struct tc_str function = take_function(&symbol);
		const bool is_class = namer->is_java && tc_starts(function, TC_STR("L")) &&
				      contains(function, TC_STR("/"));

		name->size = 0;
		if (!function.size || TC_IS(function, "[unknown]"))
			put_unknown(name, namer->naming, frame);
		else
			tc_put(name,
			       tc_between(function.at + is_class, function.at + function.size));
		replace_all(name, ';', ':');
		tc_put(name, suffix);
		tc_put_char(out, ',');
		tc_put_padded_string(out, tc_content(name));
		suffix = TC_STR("_[i]");
	} while (symbol.size);
}
