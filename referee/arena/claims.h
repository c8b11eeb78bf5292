/* Which endpoints are this referee's. A bot holds one game, so no two referees may share one. */
#pragma once

#include "referee/formats/tournament.h"

typedef struct Claims Claims;

Claims *claims_open(Error *error);
/* `identity` is from identity.h. Fails if another referee on this machine has it. */
bool claims_take(Claims *claims, const char *identity, Error *error);
void claims_release(Claims *claims, const char *identity);
/* Takes every endpoint that the entrants' addresses fix beforehand. */
bool claims_take_all(Claims *claims, const Entrants *entrants, Error *error);
/* Takes a local port that nothing uses. 0 if there is none. */
int claims_take_free_port(Claims *claims);
void claims_release_port(Claims *claims, int port);
bool claims_port_is_listening(int port);
void claims_close(Claims *claims);
