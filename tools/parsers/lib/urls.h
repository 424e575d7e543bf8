/* Hides the passwords and queries of URLs, in whichever field they stand. tc(7) has the rule. */
#ifndef TC_URLS_H
#define TC_URLS_H

#include "buf.h"

/* Rewrites whole records, which stay valid JSON. */
void tc_hide_url_secrets(struct tc_buf *records);

#endif
