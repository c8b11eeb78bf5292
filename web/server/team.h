/* The routes of a team in a hosted event. */
#pragma once

#include "db/overview.h"
#include "web/server/exchange.h"

HttpResponse *team_get(Exchange *exchange);
HttpResponse *team_get_game(Exchange *exchange);
HttpResponse *team_change(Exchange *exchange);
HttpResponse *team_challenge(Exchange *exchange);
HttpResponse *team_check(Exchange *exchange);
HttpResponse *team_practise(Exchange *exchange);
/* The answer to the last three. */
HttpResponse *team_accepted(Exchange *exchange);

/* Adds what only that team and the organizer may see of it. */
void team_describe(cJSON *object, const TeamOverview *team, const Presence *presence);
