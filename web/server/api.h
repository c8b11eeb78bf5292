/* The routes under /api/: from a request to a question, and from a question to a response. */
#pragma once

#include "base/http/server.h"
#include "web/server/documents.h"

/* All of a request that its answer depends on, as an object of strings: `path`, and the parameters
 * that the API knows. Two requests with equal questions can share a response. */
cJSON *api_question(const HttpRequest *request);
/* How many games it asks for beyond an ordinary page, as a measure of the work. */
int api_extra_games(const cJSON *question);
/* If the database cannot be read, sets `*has_failed`, and the response says so. */
HttpResponse *api_answer(Publisher from, const cJSON *question, bool *has_failed);

/* Takes over the document. */
HttpResponse *api_response(int status, cJSON *document);
/* {"error": message}, as a document and as a response. */
cJSON *api_error(const char *message);
HttpResponse *api_refusal(int status, const char *message);
