/* Playing a ranked tournament and printing its standings: what run, demo and resume share. */
#pragma once

#include "cli/sitting.h"

/* The sitting is created or reopened already. */
ExitCode contest_play(Sitting *sitting, Error *error);
