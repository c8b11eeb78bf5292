/* A gate's outcome as files for CI. `trouble`, unless NULL, is the error that stopped it. */
#pragma once

#include "referee/compare/gate.h"

/* The caller frees both. */
char *gate_markdown(const Gate *gate, const char *trouble);
char *gate_junit(const Gate *gate, const char *trouble);
