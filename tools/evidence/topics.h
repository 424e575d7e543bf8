/* All the topics. NAME_topic is in NAME.c. A record goes to each in turn, until one keeps it. */
#ifndef TOPICS_H
#define TOPICS_H

#define TOPICS(X)                                                                                  \
	X(path)                                                                                    \
	X(processes)                                                                               \
	X(functions)                                                                               \
	X(io)                                                                                      \
	X(steps)                                                                                   \
	X(phases)                                                                                  \
	X(frames)                                                                                  \
	X(states)                                                                                  \
	X(look_ups)                                                                                \
	X(sources)                                                                                 \
	X(locks)                                                                                   \
	X(launches)                                                                                \
	X(gpu)                                                                                     \
	X(kernels)                                                                                 \
	X(collectives)                                                                             \
	X(tree)                                                                                    \
	X(summaries)

#endif
