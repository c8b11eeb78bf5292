/* `kings tune neural`. */
#pragma once

#include "cli/command.h"

ExitCode training_run(const Arguments *arguments, Error *error);
