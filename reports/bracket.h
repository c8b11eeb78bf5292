/* A knockout's bracket. */
#pragma once

#include "referee/formats/bracket.h"
#include "reports/data.h"

/* As a tree if that fits the width, and otherwise as a list of ties. */
void bracket_print(const Tournament *tournament, const Bracket *bracket, Output output);
/* Adds "bracket", whose last tie is the final, and "third_place" if there is a match for it. */
void bracket_add_json(cJSON *standings, const Tournament *tournament, const Bracket *bracket);
