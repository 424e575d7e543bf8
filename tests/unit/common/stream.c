#include "unit.h"

#include <isa-l/igzip_lib.h>

#define TEXT_SIZE 300000

static struct tc_buf text, packed;
static uint64_t seed = 11;

/* One gzip member of `part`, with a name in its header. */
static void put_member(struct tc_str part)
{
	static struct isal_zstream z;
	static uint8_t work[ISAL_DEF_LVL1_DEFAULT];
	struct isal_gzip_header header;
	char name[] = "trace.pfw";

	isal_gzip_header_init(&header);
	header.name = name;
	header.name_buf_len = sizeof(name);
	isal_deflate_init(&z);
	z.level = 1;
	z.level_buf = work;
	z.level_buf_size = sizeof(work);
	z.gzip_flag = IGZIP_GZIP_NO_HDR;
	z.end_of_stream = 1;
	z.next_in = (uint8_t *)part.at;
	z.avail_in = (uint32_t)part.size;
	z.avail_out = z.avail_in + 1000;
	z.next_out = (uint8_t *)tc_room(&packed, z.avail_out);
	ck_assert_uint_eq(isal_write_gzip_header(&z, &header), 0);
	ck_assert_int_eq(isal_deflate(&z), COMP_OK);
	tc_commit(&packed, (const char *)z.next_out);
}

static void make_members(size_t text_size, size_t longest)
{
	text.size = packed.size = 0;
	while (text.size < text_size)
		tc_putf(&text, "{\"dur\":%zu}\n", random_below(&seed, 1000));
	for (size_t at = 0, size; at < text.size; at += size) {
		size = random_below(&seed, longest);
		size = TC_MIN(size, text.size - at);
		put_member((struct tc_str){ text.at + at, size });
	}
}

/* Stands in for a pipe that gives a few bytes at a time. */
static void trickle(struct tc_stream *s)
{
	struct tc_str *const rest = s->state;
	const size_t wanted = 1 + random_below(&seed, 40), size = TC_MIN(wanted, rest->size);

	tc_put(&s->buf, (struct tc_str){ rest->at, size });
	*rest = (struct tc_str){ rest->at + size, rest->size - size };
	s->ended = !size;
}

/* Whatever comes out must be the start of the text. */
static enum tc_damage unpack(size_t packed_size, size_t *unpacked_size)
{
	struct tc_stream *s = tc_stream_new(NULL, trickle, sizeof(struct tc_str));

	*(struct tc_str *)s->state = (struct tc_str){ packed.at, packed_size };
	s = tc_stream_unpack(s);
	const struct tc_str got = tc_stream_peek(s, SIZE_MAX);
	const enum tc_damage damage = s->damage;

	ck_assert(tc_starts(tc_content(&text), got));
	*unpacked_size = got.size;
	tc_stream_close(s);
	return damage;
}

START_TEST(members_are_joined_however_the_bytes_arrive)
{
	size_t size;

	for (size_t longest = 50; longest < (size_t)10 * TEXT_SIZE; longest *= 6) {
		make_members(TEXT_SIZE, longest);
		ck_assert_int_eq(unpack(packed.size, &size), TC_INTACT);
		ck_assert_uint_eq(size, text.size);
	}
}
END_TEST

START_TEST(a_member_cut_anywhere_is_corrupt)
{
	size_t size;

	make_members(2000, SIZE_MAX);
	for (size_t cut = 2; cut < packed.size; cut++)
		ck_assert_int_eq(unpack(cut, &size), TC_CORRUPT);
}
END_TEST

START_TEST(a_wrong_checksum_or_length_is_corrupt)
{
	size_t size;

	make_members(2000, SIZE_MAX);
	for (size_t at = packed.size - 8; at < packed.size; at++) {
		packed.at[at] ^= 1;
		ck_assert_int_eq(unpack(packed.size, &size), TC_CORRUPT);
		packed.at[at] ^= 1;
	}
}
END_TEST

UNIT_MAIN(members_are_joined_however_the_bytes_arrive, a_member_cut_anywhere_is_corrupt,
	  a_wrong_checksum_or_length_is_corrupt)
