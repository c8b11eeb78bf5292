/* A gate's progress and outcome, for the terminal and for programs. */
#pragma once

#include "referee/compare/gate.h"
#include "reports/data.h"

/* One line: the pairs, the Elo, and the LLR between its bounds. Caller frees. */
char *gate_status_line(const Gate *gate);
void gate_report(const Gate *gate, Output output);
/* Adds the LLR and its bounds, the Elo and its error, the pairs, and both sides' faults. */
void gate_add_figures_json(const Gate *gate, cJSON *object);
