/* pdlvm: loads rewrite rules at run time, compiles them to bytecode and applies them to IR.
 * This header includes the whole API. core.h states the conventions. */
#ifndef PDLVM_H
#define PDLVM_H

#include "attributes.h"
#include "context.h"
#include "core.h"
#include "dialects.h"
#include "edits.h"
#include "explain.h"
#include "gtir.h"
#include "host.h"
#include "ir.h"
#include "natives.h"
#include "profile.h"
#include "program.h"
#include "prove.h"
#include "run.h"
#include "source.h"
#include "text.h"
#include "types.h"

#endif
