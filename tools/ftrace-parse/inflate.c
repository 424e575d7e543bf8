#include "inflate.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define WINDOW ((size_t)32 << 10)
#define CHUNK ((size_t)128 << 10)
#define MAX_BITS 15
#define QUICK_BITS 10
#define END_OF_BLOCK 256
#define LITERAL_CODES 288
#define DISTANCE_CODES 32
#define LONGEST_MATCH 258
#define ADLER_MODULUS 65521

/* A canonical Huffman code. */
struct code {
	uint16_t quick[1 << QUICK_BITS]; /* by the next bits: symbol << 4 | length, or 0 */
	uint16_t counts[MAX_BITS + 1];	 /* by length */
	uint16_t symbols[LITERAL_CODES]; /* by code */
};

struct inflater {
	int in, out;
	size_t added_returns;
	bool failed;

	uint8_t input[CHUNK];
	size_t input_used, input_size;
	uint64_t bits; /* the next one lowest */
	uint32_t bit_count;

	uint8_t output[WINDOW + CHUNK + LONGEST_MATCH];
	size_t output_written, output_size;
	uint64_t adler_low, adler_high;

	struct code literals, distances;
};

/* Whether `count` bytes are buffered, once more have been read if need be. */
static bool have_input(struct inflater *z, size_t count)
{
	while (z->input_size - z->input_used < count) {
		z->input_size -= z->input_used;
		memmove(z->input, z->input + z->input_used, z->input_size);
		z->input_used = 0;
		const ssize_t size = read(z->in, z->input + z->input_size, CHUNK - z->input_size);

		if (size == 0 || (size < 0 && errno != EINTR))
			return false;
		z->input_size += (size_t)TC_MAX(size, 0);
	}
	return true;
}

static bool is_at_added_returns(struct inflater *z)
{
	for (size_t i = 0; i <= z->added_returns; i++)
		if (!have_input(z, i + 1) ||
		    z->input[z->input_used + i] != (i < z->added_returns ? '\r' : '\n'))
			return false;
	return true;
}

/* Stops short at the input's end, where the missing bits read as zeros. */
static inline void fill_bits(struct inflater *z, uint32_t count)
{
	for (; z->bit_count < count && have_input(z, 1); z->bit_count += 8) {
		if (z->added_returns && is_at_added_returns(z))
			z->input_used += z->added_returns;
		z->bits |= (uint64_t)z->input[z->input_used++] << z->bit_count;
	}
}

static inline uint32_t take_bits(struct inflater *z, uint32_t count)
{
	fill_bits(z, count);
	const uint32_t value = (uint32_t)(z->bits & ((UINT64_C(1) << count) - 1));

	z->failed |= count > z->bit_count;
	z->bits >>= count;
	z->bit_count -= TC_MIN(count, z->bit_count);
	return value;
}

static void flush(struct inflater *z)
{
	const uint8_t *const start = z->output + z->output_written;
	const size_t size = z->output_size - z->output_written;
	const size_t kept = TC_MIN(z->output_size, WINDOW);

	for (size_t i = 0; i < size; i++) {
		z->adler_low += start[i];
		z->adler_high += z->adler_low;
	}
	z->adler_low %= ADLER_MODULUS;
	z->adler_high %= ADLER_MODULUS;
	z->failed |= !tc_write_all(z->out, (struct tc_str){ (const char *)start, size });
	memmove(z->output, z->output + z->output_size - kept, kept);
	z->output_written = z->output_size = kept;
}

static bool has_room(struct inflater *z)
{
	if (z->output_size >= WINDOW + CHUNK)
		flush(z);
	return !z->failed;
}

static void build_code(struct inflater *z, struct code *code, const uint8_t *lengths, size_t count)
{
	uint32_t next = 0, position = 0;

	memset(code, 0, sizeof(*code));
	for (uint32_t length = 1; length <= MAX_BITS; length++, next <<= 1) {
		for (uint32_t symbol = 0; symbol < count; symbol++) {
			uint32_t reversed = 0;

			if (lengths[symbol] != length)
				continue;
			for (uint32_t bit = 0; bit < length; bit++)
				reversed = reversed << 1 | (next >> bit & 1);
			for (; length <= QUICK_BITS && reversed < 1U << QUICK_BITS;
			     reversed += 1U << length)
				code->quick[reversed] = (uint16_t)(symbol << 4 | length);
			code->symbols[position++] = (uint16_t)symbol;
			code->counts[length]++;
			z->failed |= next++ >> length != 0;
		}
	}
}

static inline uint32_t take_symbol(struct inflater *z, const struct code *code)
{
	fill_bits(z, QUICK_BITS);
	const uint32_t entry = code->quick[z->bits & ((1U << QUICK_BITS) - 1)];
	uint32_t rank = 0, position = 0;

	if (entry) {
		take_bits(z, entry & 15);
		return entry >> 4;
	}
	for (uint32_t length = 1; length <= MAX_BITS; length++) {
		rank = rank << 1 | take_bits(z, 1);
		if (rank < code->counts[length])
			return code->symbols[position + rank];
		rank -= code->counts[length];
		position += code->counts[length];
	}
	z->failed = true;
	return 0;
}

/* After the first 2 * `group` codes, each `group` of them has one more extra bit than the last. */
static uint32_t take_ranged(struct inflater *z, uint32_t code, uint32_t group)
{
	if (code < 2 * group)
		return code;
	const uint32_t extra = code / group - 1;

	return ((group + code % group) << extra) + take_bits(z, extra);
}

static void copy_match(struct inflater *z, uint32_t length_code)
{
	const size_t length =
		length_code >= 28 ? LONGEST_MATCH : 3 + take_ranged(z, length_code, 4);
	const uint32_t distance_code = take_symbol(z, &z->distances);
	const size_t distance = 1 + (size_t)take_ranged(z, distance_code, 2);

	z->failed |= length_code > 28 || distance_code > 29 || distance > z->output_size;
	if (z->failed)
		return;
	uint8_t *const to = z->output + z->output_size;
	const uint8_t *const from = to - distance;

	for (size_t i = 0; i < length; i++)
		to[i] = from[i];
	z->output_size += length;
}

static void read_symbols(struct inflater *z)
{
	while (has_room(z)) {
		const uint32_t symbol = take_symbol(z, &z->literals);

		if (z->failed || symbol == END_OF_BLOCK)
			return;
		if (symbol < END_OF_BLOCK)
			z->output[z->output_size++] = (uint8_t)symbol;
		else
			copy_match(z, symbol - END_OF_BLOCK - 1);
	}
}

static void read_stored(struct inflater *z)
{
	take_bits(z, z->bit_count % 8);
	uint32_t size = take_bits(z, 16);

	z->failed |= (take_bits(z, 16) ^ size) != 0xffff;
	while (size-- && has_room(z)) {
		z->output[z->output_size] = (uint8_t)take_bits(z, 8);
		z->output_size += !z->failed;
	}
}

static void use_fixed_codes(struct inflater *z)
{
	uint8_t lengths[LITERAL_CODES];

	for (size_t i = 0; i < LITERAL_CODES; i++)
		lengths[i] = i >= 144 && i < 256 ? 9 : i >= 256 && i < 280 ? 7 : 8;
	build_code(z, &z->literals, lengths, LITERAL_CODES);
	memset(lengths, 5, DISTANCE_CODES);
	build_code(z, &z->distances, lengths, DISTANCE_CODES);
}

static void read_codes(struct inflater *z)
{
	static const uint8_t order[] = { 16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
					 11, 4,	 12, 3, 13, 2, 14, 1, 15 };
	const size_t literal_count = 257 + (size_t)take_bits(z, 5);
	const size_t total = literal_count + 1 + take_bits(z, 5);
	const size_t length_count = 4 + (size_t)take_bits(z, 4);
	uint8_t lengths[LITERAL_CODES + DISTANCE_CODES] = { 0 };
	struct code length_code;

	for (size_t i = 0; i < length_count; i++)
		lengths[order[i]] = (uint8_t)take_bits(z, 3);
	build_code(z, &length_code, lengths, TC_COUNT(order));
	for (size_t i = 0; i < total && !z->failed;) {
		const uint32_t symbol = take_symbol(z, &length_code);
		const size_t repeats = symbol < 16  ? 1 :
				       symbol == 16 ? 3 + take_bits(z, 2) :
				       symbol == 17 ? 3 + take_bits(z, 3) :
						      11 + take_bits(z, 7);

		z->failed |= i + repeats > total || (symbol == 16 && !i);
		if (z->failed)
			return;
		memset(lengths + i,
		       symbol < 16  ? (int)symbol :
		       symbol == 16 ? lengths[i - 1] :
				      0,
		       repeats);
		i += repeats;
	}
	build_code(z, &z->literals, lengths, literal_count);
	build_code(z, &z->distances, lengths + literal_count, total - literal_count);
}

static void read_block(struct inflater *z)
{
	enum { STORED, FIXED, DYNAMIC };
	const uint32_t type = take_bits(z, 2);

	if (type == STORED) {
		read_stored(z);
		return;
	}
	if (type == FIXED)
		use_fixed_codes(z);
	else if (type == DYNAMIC)
		read_codes(z);
	else
		z->failed = true;
	read_symbols(z);
}

bool inflate_stream(int in, int out, size_t added_returns)
{
	struct inflater *const z = tc_zeroed(1, sizeof(*z));

	z->in = in;
	z->out = out;
	z->added_returns = added_returns;
	z->adler_low = 1;
	take_bits(z, 16); /* the header, by which the caller knew the stream */
	for (bool is_last = false; !is_last && !z->failed;) {
		is_last = take_bits(z, 1);
		read_block(z);
	}
	flush(z);
	take_bits(z, z->bit_count % 8);
	const uint32_t checksum = __builtin_bswap32(take_bits(z, 32));
	const bool ok = !z->failed && checksum == (z->adler_high << 16 | z->adler_low);

	free(z);
	return ok;
}
