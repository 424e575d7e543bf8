/* Unpacks the zlib stream (RFC 1950 and 1951) of atrace -z, which gzip cannot check. */
#ifndef INFLATE_H
#define INFLATE_H

#include "tc.h"

/*
 * Stops at the stream's end; false if it is cut or corrupt, after writing what came out.
 * Old versions of adb put `added_returns` CRs before each LF, and those are taken out first.
 */
bool inflate_stream(int in, int out, size_t added_returns);

#endif
