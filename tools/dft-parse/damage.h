/* Passes over text that cannot be read, and says what that costs. */
#ifndef DAMAGE_H
#define DAMAGE_H

#include "parsers/lib/parser.h"

/*
 * Takes the damage at the start of the unread input, up to where an event may start again.
 * It is a loss, for the reason `why`, unless it is certainly no event.
 */
void pass_damage(struct tc_tool *t, const char *why);

#endif
