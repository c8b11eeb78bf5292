/* `kings tune` for a bot with parameters. */
#pragma once

#include "cli/command.h"

ExitCode tuning_run(const Arguments *arguments, Error *error);
