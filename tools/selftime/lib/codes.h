/* The codes of the messages that tc-analyse acts on. tc(7) explains them. */
#ifndef TC_SELFTIME_CODES_H
#define TC_SELFTIME_CODES_H

#define TC_EXCESS_SELF_TIME "excess-self-time"

#endif
