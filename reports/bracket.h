/* A knockout's bracket. */
#pragma once

#include "referee/formats/bracket.h"
#include "reports/data.h"

/* As a tree if that fits the width, and otherwise as a list of ties. */
void bracket_print(const Tournament *tournament, const Bracket *bracket, Output output);
cJSON *bracket_json(const Tournament *tournament, const Bracket *bracket);
