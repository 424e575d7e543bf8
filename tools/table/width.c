#include "width.h"

#include "bytes.h"

#include <wchar.h>

locale_t begin_unicode_widths(void)
{
	const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);

	if (unicode)
		uselocale(unicode);
	return unicode;
}

void end_unicode_widths(locale_t unicode)
{
	uselocale(LC_GLOBAL_LOCALE);
	if (unicode)
		freelocale(unicode);
}

/* Takes one character off the front of non-empty `text`, and gives its width. */
static size_t take_character(struct tc_str *text)
{
	uint32_t code;
	const size_t decoded = tc_utf8_decode(*text, &code), size = TC_MAX(decoded, 1);
	const int width = size == 1 ? 1 : wcwidth((wchar_t)code);

	*text = (struct tc_str){ text->at + size, text->size - size };
	return width < 0 ? 1 : (size_t)width;
}

size_t width_of(struct tc_str text)
{
	size_t width = 0;

	while (width + 8 <= text.size && !any_beyond_ascii(tc_load64(text.at + width)))
		width += 8;
	while (width < text.size && (uint8_t)text.at[width] < 0x80)
		width++;
	if (width)
		text = (struct tc_str){ text.at + width, text.size - width };
	while (text.size)
		width += take_character(&text);
	return width;
}

/* Takes as much off the front as fits in `limit`, combining marks included; gives its width. */
static size_t take_width(struct tc_str *text, size_t limit)
{
	size_t width = 0;

	for (struct tc_str rest = *text; rest.size; *text = rest) {
		const size_t next = take_character(&rest);

		if (width + next > limit)
			break;
		width += next;
	}
	return width;
}

static size_t put_without_middle(struct tc_buf *buf, struct tc_str text, size_t width)
{
	/* Paths of files or packages differ at their end; other names mostly at their start. */
	const bool is_path = memchr(text.at, '/', text.size) != NULL;
	struct tc_str rest = text;
	const size_t head = take_width(&rest, is_path ? width / 5 : (width - 1) * 2 / 3);
	size_t tail = width_of(rest);

	tc_put(buf, tc_between(text.at, rest.at));
	TC_PUT(buf, ELLIPSIS);
	while (head + 1 + tail > width)
		tail -= take_character(&rest);
	take_width(&rest, 0);
	tc_put(buf, rest);
	return head + 1 + tail;
}

size_t put_cut(struct tc_buf *buf, struct tc_str text, size_t width)
{
	const size_t whole = width_of(text);

	if (whole <= width) {
		tc_put(buf, text);
		return whole;
	}
	if (!width)
		return 0;
	/* A remark after a name, as in "write  (via flush)", gives way before the name does. */
	const char *const remark = memmem(text.at, text.size, "  (", strlen("  ("));
	const struct tc_str name = remark ? tc_between(text.at, remark) : text;
	struct tc_str rest = text;

	if (width_of(name) >= width)
		return put_without_middle(buf, name, width);
	const size_t kept = take_width(&rest, width - 1);

	tc_put(buf, tc_between(text.at, rest.at));
	TC_PUT(buf, ELLIPSIS);
	return kept + 1;
}

void put_blanks(struct tc_buf *buf, size_t count)
{
	memset(tc_room(buf, count), ' ', count);
	buf->size += count;
}
