/* The words of an expression. */
#ifndef TOKEN_H
#define TOKEN_H

#include "tc.h"

enum token_type {
	END,
	WORD,	     /* a keyword or a field */
	QUOTED_NAME, /* a field in backquotes */
	STRING,
	NUMBER, /* with its unit, if any; not yet checked */
	SYMBOL,
	UNCLOSED, /* a quote without its twin */
};

struct token {
	enum token_type type;
	struct tc_str text; /* as written */
};

/* The first token of a C string. */
struct token first_token(const char *at);
/* What a WORD, a QUOTED_NAME or a STRING stands for. */
void put_token_text(struct tc_buf *buf, struct token token);

#endif
