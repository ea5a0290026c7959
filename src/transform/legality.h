/* Finds what the running phase declares illegal. */
#ifndef PDLVM_TRANSFORM_LEGALITY_H
#define PDLVM_TRANSFORM_LEGALITY_H

#include "transform/transform.h"

/* Fails at the first op of the scope that is illegal or has an illegal type, and notes the next. */
bool verify_legality(const transform *work);

#endif
