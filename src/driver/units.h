/* The ops of a scope, such as the functions of a module, that can be rewritten each by itself. */
#ifndef PDLVM_DRIVER_UNITS_H
#define PDLVM_DRIVER_UNITS_H

#include "driver/run.h"

/* Lists the scope's own ops, in the order in which the driver would come to them, if no rewrite
 * within one can touch another or be seen from it. Otherwise it leaves the list empty. */
bool find_units(run *self, id_vec *units);

#endif
