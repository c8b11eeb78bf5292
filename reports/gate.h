/* A gate's progress and outcome, for people and for programs. */
#pragma once

#include "referee/compare/gate.h"
#include "reports/data.h"

/* One line: the pairs, the Elo, and the LLR between its bounds. Caller frees. */
char *gate_status_line(const Gate *gate);
void gate_report(const Gate *gate, Output output);
/* Adds the LLR and its bounds, the Elo and its error, the pairs, and both sides' faults. */
void gate_add_figures_json(const Gate *gate, cJSON *object);
/* An entrant with the whole version, as JSON has it. Caller frees. */
char *version_label(const Tournament *tournament, int number);
/* The game that best shows what is wrong with NEW, or 0 if it has lost none. */
int64_t gate_telling_loss(const Gate *gate);
/* Adds the verdict, its grounds and both sides' faults. The two labels are added as they are. */
void gate_add_sentence(const Gate *gate, const char *new, const char *old, Text *text,
                       Output output);

/* Files for CI. `trouble`, unless NULL, is the error that stopped the gate. Only the hints of
 * `output` are used. The caller frees both. */
char *gate_markdown(const Gate *gate, const char *trouble, Output output);
char *gate_junit(const Gate *gate, const char *trouble, Output output);
