/* Playing a gate and reporting on it: what gate and resume share. */
#pragma once

#include "cli/sitting.h"

/* Reads the limits on pairs and time, sets the tournament's pairs, and tries the report files. */
bool gating_read_budget(const Arguments *arguments, Tournament *tournament, GateRules *rules,
                        Error *error);
/* The sitting is created or reopened already. */
ExitCode gating_play(Sitting *sitting, const GateRules *rules, Error *error);
/* For a sitting that could not be created or reopened: puts the error in the report files. */
ExitCode gating_give_up(const Sitting *sitting, const GateRules *rules, Error *error);
