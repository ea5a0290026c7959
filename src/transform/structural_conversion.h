/* Converts the types of what only passes values on: functions, calls, returns, blocks, branches and
 * the values that loops carry. */
#ifndef PDLVM_TRANSFORM_STRUCTURAL_CONVERSION_H
#define PDLVM_TRANSFORM_STRUCTURAL_CONVERSION_H

#include "transform/transform.h"

/* Each op or block is a change of its own. It gives false only if the run is to end. */
bool convert_structure(const transform *work);

#endif
