/* Runs a program's phases in the order of its schedule. */
#ifndef PDLVM_DRIVER_PHASES_H
#define PDLVM_DRIVER_PHASES_H

#include "driver/sweep.h"

/* A failure is left in the VM's job. */
void run_schedule(applier *self);

#endif
