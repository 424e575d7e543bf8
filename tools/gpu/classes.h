/* What a kernel does, as far as its name and its operator tell. */
#ifndef CLASSES_H
#define CLASSES_H

#include "names.h"

/* Each is a word of tc-gpu(1), or NULL if the name does not tell. */
struct kernel_traits {
	const char *class, *form, *precision;
	const char *tensor_cores; /* "true" or "false" */
};

/* For the name of a kernel or an operator. */
struct kernel_traits kernel_traits_of(struct tc_str name);
/* For the name of a copy or a set. */
struct kernel_traits copy_traits_of(struct tc_str name);
/* The kernel's traits, with what its operator adds to them. */
struct kernel_traits within_operator(struct kernel_traits kernel, struct kernel_traits around);
bool is_matrix_kernel(struct kernel_traits kernel);

#endif
