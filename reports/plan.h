/* What a tournament will involve, before it is played. */
#pragma once

#include "referee/formats/forecast.h"
#include "reports/data.h"

/* The entrants, the number of games and the worst-case duration. */
void plan_report(const Tournament *tournament, Output output);
void plan_print_forecast(const Tournament *tournament, const Forecast *forecast, Output output);
cJSON *plan_forecast_json(const Tournament *tournament, const Forecast *forecast);
